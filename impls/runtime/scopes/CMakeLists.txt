# These reach a pool through its table of functions, so one build serves every pool and plug-in.
add_compile_definitions(ARPOOL_SERVES_ANY_POOL)

arpool_add_library(scopes OUTPUT arpool-scopes SOURCES enumerate.c queue.c transaction.c
  LINK arpool::core)
arpool_add_pkg_config(arpool-scopes "Worker queue, enumeration and transactions"
  LIBS -larpool-scopes)

if(ARPOOL_HARNESS)
  set(needed REQUIRED) # by the run-loop workload
endif()
find_path(LIBUV_INCLUDE_DIR uv.h ${needed})
find_library(LIBUV_LIBRARY uv ${needed})
if(NOT LIBUV_INCLUDE_DIR OR NOT LIBUV_LIBRARY)
  message(STATUS "libuv is missing: arpool::uv is left out")
  return()
endif()

arpool_add_library(uv OUTPUT arpool-uv SOURCES run_loop.c LINK arpool::scopes ${LIBUV_LIBRARY}
  SYSTEM_INCLUDES ${LIBUV_INCLUDE_DIR})
arpool_add_pkg_config(arpool-uv "Autorelease pools for a libuv loop"
  LIBS -larpool-uv -larpool-scopes REQUIRES libuv)

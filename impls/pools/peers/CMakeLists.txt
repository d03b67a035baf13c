# Other pools to measure against, each an ordinary plug-in.
if(NOT ARPOOL_HARNESS)
  return()
endif()

poolbench_ship_pool(vector SOURCE vector.c INLINE)
poolbench_ship_pool(lazy SOURCE lazy.c INLINE)
poolbench_ship_pool(none SOURCE none.c INLINE)

function(add_peer name found package library)
  if(NOT found)
    message(STATUS "Leaving out the peer '${name}': it needs ${package}")
    return()
  endif()
  add_library(peer_${name} INTERFACE)
  target_link_libraries(peer_${name} INTERFACE ${library})
  poolbench_ship_pool(${name} SOURCE ${name}.c INLINE LIBRARIES peer_${name})
endfunction()

pkg_check_modules(TALLOC QUIET IMPORTED_TARGET GLOBAL talloc)
add_peer(talloc "${TALLOC_FOUND}" libtalloc-dev PkgConfig::TALLOC)

pkg_check_modules(APR QUIET IMPORTED_TARGET GLOBAL apr-1)
add_peer(apr "${APR_FOUND}" libapr1-dev PkgConfig::APR)

# The Objective-C runtime lies among GCC's own files, whose other headers clang must not prefer.
find_library(GNUSTEP_LIBRARY gnustep-base)
find_library(OBJC_LIBRARY objc HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
find_path(OBJC_HEADERS objc/runtime.h HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES}
          PATH_SUFFIXES include)
if(GNUSTEP_LIBRARY AND OBJC_LIBRARY AND OBJC_HEADERS)
  set(GNUSTEP_FOUND ON)
  add_library(GNUstep::base INTERFACE IMPORTED GLOBAL)
  target_link_libraries(GNUstep::base INTERFACE ${GNUSTEP_LIBRARY} ${OBJC_LIBRARY})
  target_compile_options(GNUstep::base INTERFACE -idirafter${OBJC_HEADERS})
endif()
add_peer(gnustep "${GNUSTEP_FOUND}" libgnustep-base-dev GNUstep::base)

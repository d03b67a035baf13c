# A pool is a header in include/arpool/pools and its sources. One library holds them all, and a
# program chooses by defining ARPOOL_IMPL.
file(GLOB pool_headers CONFIGURE_DEPENDS include/arpool/pools/*.h)
list(TRANSFORM pool_headers REPLACE ".*/(.*)\\.h" "\\1" OUTPUT_VARIABLE ARPOOL_POOLS)
set(ARPOOL_POOLS ${ARPOOL_POOLS} PARENT_SCOPE)

include(Libraries)

file(GLOB sources CONFIGURE_DEPENDS core/*.c core/nursery/*.c pools/paged/*.c pools/flat/*.c)
arpool_add_library(core OUTPUT arpool SOURCES ${sources} LINK -pthread INCLUDES
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
arpool_install(DIRECTORY include/ TYPE INCLUDE COMPONENT dev)

foreach(pool IN LISTS ARPOOL_POOLS)
  arpool_add_interface(${pool} LINK arpool::core)
  target_compile_definitions(arpool_${pool} INTERFACE ARPOOL_IMPL=${pool})
  arpool_add_pkg_config(arpool-${pool} "The ${pool} autorelease pool" CFLAGS -DARPOOL_IMPL=${pool})
endforeach()

arpool_add_interface(arpool LINK arpool::flat)
arpool_add_pkg_config(arpool "Autorelease pools")

# A plug-in is compiled as the built-in pools are, whatever else its author asks for.
arpool_add_interface(plugin LINK arpool::core)
target_compile_options(arpool_plugin INTERFACE -O2 ${ARPOOL_MEASURED_FLAGS})
arpool_add_pkg_config(arpool-plugin "Pools for poolbench" CFLAGS -O2 ${ARPOOL_MEASURED_FLAGS})

add_subdirectory(pools/peers)
add_subdirectory(runtime/objc)
add_subdirectory(runtime/scopes)

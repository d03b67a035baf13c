# Plain C, so any compiler builds these. Only their users need clang.
arpool_add_library(blocks OUTPUT arpool-blocks SOURCES blocks.c rival.c storage.c LINK arpool::core)

foreach(pool IN LISTS ARPOOL_POOLS)
  arpool_add_library(objc-${pool} OUTPUT arpool-objc-${pool} SOURCES arc.c personality.c weak.c
    LINK arpool::${pool} arpool::blocks)
  arpool_add_pkg_config(arpool-objc-${pool} "@autoreleasepool, ARC and blocks on the ${pool} pool"
    CFLAGS -DARPOOL_IMPL=${pool} LIBS -larpool-objc-${pool} -larpool-blocks)
endforeach()

arpool_add_interface(objc LINK arpool::objc-flat)
arpool_add_pkg_config(arpool-objc "@autoreleasepool, ARC and blocks"
  LIBS -larpool-objc-flat -larpool-blocks)

if(ARPOOL_HARNESS)
  # Link only: its ARPOOL_IMPL would bind the workloads to flat itself.
  poolbench_ship_pool(objc SOURCE plugin.c INLINE LIBRARIES $<LINK_ONLY:arpool::objc>)
endif()

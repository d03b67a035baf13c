enable_language(CXX)
if(ARPOOL_SANITIZE)
  add_compile_definitions(SANITIZED)
endif()

add_library(isolated OBJECT support/isolated.c)
target_link_libraries(isolated PRIVATE PkgConfig::CMOCKA)

# Everything in every/ runs against each pool, with the pool's own file if it has one.
file(GLOB every CONFIGURE_DEPENDS every/* support/fixtures.c support/interpose.c)
foreach(pool IN LISTS ARPOOL_POOLS)
  file(GLOB own CONFIGURE_DEPENDS ${pool}.c)
  add_c_test(behaviour_${pool} SOURCES ${every} ${own} LIBRARIES isolated arpool::${pool})
  if(ARPOOL_HARNESS)
    target_sources(behaviour_${pool} PRIVATE rules.c)
    target_link_libraries(behaviour_${pool} PRIVATE harness)
  endif()

  add_library(module_${pool} MODULE unload_module.c)
  target_link_libraries(module_${pool} PRIVATE arpool::${pool})
  target_compile_options(module_${pool} PRIVATE -U_GNU_SOURCE -pedantic-errors -Werror=cast-qual)
  set_target_properties(module_${pool} PROPERTIES C_EXTENSIONS OFF
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_c_test(unload_${pool} SOURCES unload.c LIBRARIES isolated)
  target_compile_definitions(unload_${pool} PRIVATE MODULE="$<TARGET_FILE:module_${pool}>")
  add_dependencies(unload_${pool} module_${pool})
endforeach()

add_c_test(objects SOURCES object.c support/fixtures.c support/interpose.c
           LIBRARIES isolated arpool::arpool)

add_c_test(mixed_pools SOURCES mixed.c support/fixtures.c LIBRARIES isolated arpool::flat)
add_c_test(cxx SOURCES cxx.cpp support/fixtures.c LIBRARIES isolated arpool::arpool)
set_target_properties(cxx PROPERTIES CXX_STANDARD 14 CXX_EXTENSIONS OFF)

if(NOT ARPOOL_SANITIZE)
  foreach(pool protected guarded)
    add_test(NAME behaviour_${pool}_16k_pages COMMAND behaviour_${pool})
    set_tests_properties(behaviour_${pool}_16k_pages PROPERTIES ENVIRONMENT PRETEND_PAGE_SIZE=16384)
  endforeach()
endif()

# A sanitizer would make every pool count as slow. tests/pools runs the same cases under one.
if(NOT ARPOOL_HARNESS OR ARPOOL_SANITIZE)
  return()
endif()

poolbench_add_pool(faulty SOURCE faulty.c)
target_include_directories(pool_faulty PRIVATE ${PROJECT_SOURCE_DIR}/impls)
set_target_properties(pool_faulty PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(add_later_pool name)
  poolbench_add_pool(${name} SOURCE later.c)
  target_compile_definitions(pool_${name} PRIVATE ${ARGN})
  set_target_properties(pool_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_later_pool(later)
add_later_pool(helped HELPER=true)
add_later_pool(secretly_helped HELPER=false)
add_python_tests()

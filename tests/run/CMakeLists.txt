if(NOT ARPOOL_HARNESS)
  return()
endif()

function(add_test_pool name source)
  poolbench_add_pool(${name} SOURCE ${source})
  target_compile_definitions(pool_${name} PRIVATE ${ARGN})
  set_target_properties(pool_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_test_pool(dial dial.c)
add_test_pool(comma comma.c)
add_test_pool(big_tls big_tls.c)
add_test_pool(array dearer.c)
add_test_pool(padded dearer.c PADDING)

add_c_test(round_order SOURCES round_order.c LIBRARIES harness)
add_python_tests()

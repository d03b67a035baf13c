if(NOT ARPOOL_HARNESS)
  return()
endif()

# One source, whose behaviour is its settings: a known cost, and ways to go wrong in mid-run.
poolbench_add_pool(dial SOURCE dial.c)
poolbench_add_pool(comma SOURCE comma.c)
poolbench_add_pool(big_tls SOURCE big_tls.c)
set_target_properties(pool_dial pool_comma pool_big_tls PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/run)

add_c_test(round_order SOURCES round_order.c LIBRARIES harness)
add_python_tests()

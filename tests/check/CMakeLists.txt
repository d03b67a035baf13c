if(NOT ARPOOL_HARNESS)
  return()
endif()

poolbench_add_pool(faulty SOURCE faulty.c)
set_target_properties(pool_faulty PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_python_tests()

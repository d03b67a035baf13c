add_compile_options(-Wno-unused-parameter) # cmocka fixes the signatures

foreach(pool IN LISTS ARPOOL_POOLS)
  add_c_test(test_objc_calls_${pool} SOURCES test_objc_calls.c LIBRARIES arpool::objc-${pool})
endforeach()
add_c_test(test_block_storage SOURCES test_block_storage.c LIBRARIES arpool::objc)

find_program(CLANG clang)
if(NOT CLANG)
  message(STATUS "clang is missing: the tests of compiled Objective-C and blocks are left out")
elseif(ARPOOL_HARNESS AND NOT ARPOOL_SANITIZE)
  add_python_tests()
endif()

add_compile_options(-Wno-unused-parameter) # cmocka fixes the signatures

foreach(pool IN LISTS ARPOOL_POOLS)
  add_c_test(test_objc_calls_${pool} SOURCES test_objc_calls.c LIBRARIES arpool::objc-${pool})
endforeach()
add_c_test(test_block_storage SOURCES test_block_storage.c LIBRARIES arpool::objc)

find_program(CLANG clang)
if(NOT CLANG)
  message(STATUS "clang is missing: the tests of compiled Objective-C and blocks are left out")
elseif(CMAKE_CROSSCOMPILING) # return values are matched differently on each architecture
  foreach(level O0 O2)
    add_custom_command(OUTPUT arc_${level}.o DEPENDS programs/arc.m arpool::objc VERBATIM
      COMMAND ${CLANG} --target=${CMAKE_LIBRARY_ARCHITECTURE} -c -${level} -fPIE -fblocks -fobjc-arc
              -fobjc-runtime=gnustep-1.9 -fno-objc-exceptions -I${PROJECT_SOURCE_DIR}/impls/include
              ${CMAKE_CURRENT_SOURCE_DIR}/programs/arc.m -o arc_${level}.o)
    add_c_test(arc_${level} SOURCES arc_${level}.o LIBRARIES arpool::objc)
    set_target_properties(arc_${level} PROPERTIES LINKER_LANGUAGE C)
  endforeach()
elseif(ARPOOL_HARNESS AND NOT ARPOOL_SANITIZE)
  add_python_tests()
endif()

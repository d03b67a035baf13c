pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
include_directories(${PROJECT_SOURCE_DIR})

# add_c_test(NAME SOURCES file... LIBRARIES target...): a cmocka program.
function(add_c_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name})
  # TSan cannot see the locks of GLib's own allocator.
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT G_SLICE=always-malloc)
endfunction()

# Every test_*.py of the current folder: unittest files that drive the real programs.
function(add_python_tests)
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support PYTHONDONTWRITEBYTECODE=1
      BUILD_DIR=${PROJECT_BINARY_DIR} POOLBENCH=$<TARGET_FILE:poolbench> CC=${CMAKE_C_COMPILER})
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    add_test(NAME ${name} COMMAND Python3::Interpreter -m unittest ${name})
    set_tests_properties(${name} PROPERTIES LABELS programs TIMEOUT 600 ENVIRONMENT "${environment}"
                         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endforeach()
endfunction()

add_each_subdirectory()

cmake_minimum_required(VERSION 3.25)
project(arpool VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Interchangeable autorelease pools, and the harness that measures them")

option(ARPOOL_HARNESS "Build poolbench" ${PROJECT_IS_TOP_LEVEL})
option(ARPOOL_WERROR "Treat warnings as errors" OFF)
set(ARPOOL_SANITIZE "" CACHE STRING "Sanitizers: 'address,undefined' or 'thread'")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/scripts/cmake)
include(BuildSettings)

add_subdirectory(impls)
if(ARPOOL_HARNESS)
  enable_language(CXX)
  add_subdirectory(workloads)
  add_subdirectory(harness)
endif()

include(Packaging)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

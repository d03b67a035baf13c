cmake_minimum_required(VERSION 3.25)
project(arpool VERSION 0.4.0 LANGUAGES C
        DESCRIPTION "Interchangeable autorelease pools, and the harness that measures them")

option(ARPOOL_HARNESS "Build poolbench" ${PROJECT_IS_TOP_LEVEL})
option(ARPOOL_INSTALL "Add arpool to what is installed" ${PROJECT_IS_TOP_LEVEL})
option(ARPOOL_WERROR "Treat warnings as errors" OFF)
set(ARPOOL_SANITIZE "" CACHE STRING "Sanitizers: 'address,undefined' or 'thread'")

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build shared libraries as well as static ones" ON)
endif()
if(ARPOOL_HARNESS AND NOT BUILD_SHARED_LIBS)
  message(FATAL_ERROR "poolbench needs shared libraries: set BUILD_SHARED_LIBS=ON, or ARPOOL_HARNESS=OFF")
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/scripts/cmake)
include(BuildSettings)

add_subdirectory(impls)
if(ARPOOL_HARNESS)
  enable_language(CXX)
  add_subdirectory(workloads)
  add_subdirectory(harness)
endif()

if(ARPOOL_INSTALL)
  include(Packaging)
endif()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
elseif(NOT ARPOOL_INSTALL) # build only what the parent links
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

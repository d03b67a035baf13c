pkg_check_modules(HARNESS REQUIRED IMPORTED_TARGET glib-2.0 gio-2.0 jansson hwloc)
find_library(CSV_LIBRARY csv REQUIRED)

# Every stage, as a library that the tests link too. A stage with more to build than its own
# sources has a CMakeLists.txt.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "cli/main\\.c$")
add_library(harness STATIC ${sources})
target_include_directories(harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(harness PUBLIC PkgConfig::HARNESS ${CSV_LIBRARY} m)

foreach(kind MODULE_DIR DATA_DIR)
  file(RELATIVE_PATH relative /${CMAKE_INSTALL_BINDIR} /${POOLBENCH_${kind}})
  set_property(SOURCE support/paths.c APPEND PROPERTY COMPILE_DEFINITIONS ${kind}="${relative}")
endforeach()

add_executable(poolbench cli/main.c)
target_link_libraries(poolbench PRIVATE harness)
target_compile_definitions(harness PUBLIC POOLBENCH_VERSION="${PROJECT_VERSION}")
file(RELATIVE_PATH libraries /${CMAKE_INSTALL_BINDIR} /${CMAKE_INSTALL_LIBDIR})
set_target_properties(poolbench PROPERTIES INSTALL_RPATH $ORIGIN/${libraries})
install(TARGETS poolbench)

add_each_subdirectory()

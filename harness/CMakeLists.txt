pkg_check_modules(HARNESS REQUIRED IMPORTED_TARGET glib-2.0 gio-unix-2.0 icu-uc jansson hwloc)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(benchmark REQUIRED)
find_package(ZLIB REQUIRED)
# Samples preload it, so nothing links it. Without it the default allocator would be missing.
find_library(JEMALLOC_LIBRARY libjemalloc.so.2 REQUIRED)

# Every stage, as a library from which the two programs and the tests each take what they need.
file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cc trace/record/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(harness STATIC ${sources} $<TARGET_OBJECTS:call> $<TARGET_OBJECTS:workload_support>)
target_include_directories(harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(harness PUBLIC PkgConfig::HARNESS ${CSV_LIBRARY} benchmark::benchmark
                      ZLIB::ZLIB arpool::blocks arpool::uv ${CMAKE_DL_LIBS} m)
target_link_options(harness INTERFACE LINKER:--as-needed)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${ARPOOL_MEASURED_FLAGS})
string(LENGTH "${ARPOOL_SANITIZE}" sanitizers) # a comma would split the generator expression
file(RELATIVE_PATH modules /${CMAKE_INSTALL_BINDIR} /${POOLBENCH_MODULE_DIR})
file(RELATIVE_PATH data /${CMAKE_INSTALL_BINDIR} /${POOLBENCH_DATA_DIR})
file(RELATIVE_PATH headers /${CMAKE_INSTALL_BINDIR} /${CMAKE_INSTALL_INCLUDEDIR})
target_compile_definitions(harness PUBLIC POOLBENCH_VERSION="${PROJECT_VERSION}"
  PRIVATE SANITIZED=$<BOOL:${sanitizers}> BUILD_FLAGS="${flags}" MODULE_DIR="${modules}"
          DATA_DIR="${data}" BENCHMARK_VERSION="${benchmark_VERSION}")

# How poolbench compiles a user's C file: as arpool::plugin has CMake compile the shipped ones.
string(JOIN " " module_flags ${flags} -O2 -std=gnu11 -fPIC -pthread -D_GNU_SOURCE= -Wall
       -Werror=implicit-function-declaration)
if(ARPOOL_SANITIZE)
  string(APPEND module_flags " -fsanitize=${ARPOOL_SANITIZE} -fno-sanitize-recover=all -g")
endif()
target_compile_definitions(harness PRIVATE HEADER_DIR="${headers}" C_COMPILER="${CMAKE_C_COMPILER}"
                                           MODULE_FLAGS="${module_flags}")

add_executable(poolbench cli/main.c $<TARGET_OBJECTS:workload_support>) # for outside workloads
target_link_libraries(poolbench PRIVATE harness)
set_target_properties(poolbench PROPERTIES INSTALL_RPATH $ORIGIN/${modules}/.. ENABLE_EXPORTS ON)
# An outside workload has a binding of its own, which ASan would take for a second definition.
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ local: *poolbench_binding; };\n")
target_link_options(poolbench PRIVATE LINKER:--version-script=${exports})
install(TARGETS poolbench)

add_executable(sample sample/main.c $<TARGET_OBJECTS:workload_support>) # all, for the bindings
target_link_libraries(sample PRIVATE harness)
set_target_properties(sample PROPERTIES ENABLE_EXPORTS ON)
poolbench_ship_module(sample sample .)

add_each_subdirectory()

find_package(benchmark REQUIRED)
# Samples preload it, so nothing links it. Without it the default allocator would be missing.
find_library(JEMALLOC_LIBRARY libjemalloc.so.2 REQUIRED)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${ARPOOL_MEASURED_FLAGS})
target_sources(harness PRIVATE gbench.cc)
target_link_libraries(harness PUBLIC workloads benchmark::benchmark ${CMAKE_DL_LIBS})
string(LENGTH "${ARPOOL_SANITIZE}" sanitizers) # a comma would split the generator expression
target_compile_definitions(harness PRIVATE SANITIZED=$<BOOL:${sanitizers}>
  BUILD_FLAGS="${flags}" BENCHMARK_VERSION="${benchmark_VERSION}")

# Inline bindings use the workloads' support, and the libraries they need, from the program.
target_link_libraries(poolbench PRIVATE workloads)
list(TRANSFORM ARPOOL_POOLS PREPEND pool_ OUTPUT_VARIABLE pool_modules)
add_dependencies(poolbench ${pool_modules})
set_target_properties(poolbench PROPERTIES ENABLE_EXPORTS ON)

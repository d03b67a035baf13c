add_each_subdirectory()

# One source includes every workload, so that a plug-in's static state exists once in its binding.
file(GLOB workloads CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.c)
list(TRANSFORM workloads REPLACE ".+" "#include \"\\0\"" OUTPUT_VARIABLE includes)
list(TRANSFORM workloads REPLACE ".*/(.*)\\.c" "&\\1_workload" OUTPUT_VARIABLE addresses)
list(JOIN includes "\n" WORKLOAD_INCLUDES)
list(JOIN addresses ", " WORKLOAD_LIST)
configure_file(support/binding.c.in binding.c @ONLY)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# What is not timed. The program that takes samples exports it to every binding.
add_library(workload_support OBJECT support/objects.c apps/document.c)
target_include_directories(workload_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(workload_support PUBLIC arpool::core PRIVATE PkgConfig::JANSSON)

# The call binding. poolbench links it too, to know the workloads.
add_library(call MODULE ${CMAKE_CURRENT_BINARY_DIR}/binding.c)
target_include_directories(call PRIVATE ${PROJECT_SOURCE_DIR})
pkg_check_modules(CK REQUIRED ck) # only for its headers
target_link_libraries(call PRIVATE arpool::plugin arpool::blocks arpool::uv)
poolbench_add_layouts(call $<TARGET_FILE_DIR:call> call.so)
poolbench_ship_module(call call .)

foreach(pool IN LISTS ARPOOL_POOLS)
  poolbench_ship_pool(${pool} BUILT_IN)
endforeach()

file(GLOB suites CONFIGURE_DEPENDS suites/*.suite)
poolbench_ship(suites ${suites})

# For the inline bindings of outside pools.
install(DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} DESTINATION ${POOLBENCH_DATA_DIR}
        FILES_MATCHING REGEX "\\.[ch]$" PATTERN suites EXCLUDE PATTERN traces EXCLUDE
        PATTERN direct EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/binding.c DESTINATION ${POOLBENCH_DATA_DIR}/workloads)

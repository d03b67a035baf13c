add_each_subdirectory()

# One source includes every workload, so that a plug-in's static state exists once in its binding.
file(GLOB workloads CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.c)
list(TRANSFORM workloads REPLACE ".+" "#include \"\\0\"")
list(JOIN workloads "\n" WORKLOAD_INCLUDES)
configure_file(support/binding.c.in binding.c @ONLY)

# The call binding, and the untimed support that every binding uses. poolbench exports the support,
# and links what the workloads need, so an inline binding links nothing but arpool.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(workloads OBJECT ${CMAKE_CURRENT_BINARY_DIR}/binding.c ${support})
target_include_directories(workloads PUBLIC ${PROJECT_SOURCE_DIR})
pkg_check_modules(CK REQUIRED IMPORTED_TARGET ck) # handoff uses only its inline ring
target_link_libraries(workloads PUBLIC arpool::core arpool::blocks arpool::uv PRIVATE PkgConfig::CK)
target_compile_options(workloads PRIVATE ${ARPOOL_MEASURED_FLAGS})

foreach(pool IN LISTS ARPOOL_POOLS)
  poolbench_ship_pool(${pool} BUILT_IN)
endforeach()

file(GLOB suites CONFIGURE_DEPENDS suites/*.suite)
poolbench_ship(suites ${suites})

# For the inline bindings of outside pools.
install(DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} DESTINATION ${POOLBENCH_DATA_DIR}
        FILES_MATCHING REGEX "\\.[ch]$" PATTERN suites EXCLUDE PATTERN traces EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/binding.c DESTINATION ${POOLBENCH_DATA_DIR}/workloads)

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

# For the bindings of outside pools and workloads.
install(DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} DESTINATION ${POOLBENCH_DATA_DIR}
        FILES_MATCHING REGEX "\\.[ch]$" PATTERN suites EXCLUDE PATTERN traces EXCLUDE
        PATTERN direct EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/binding.c DESTINATION ${POOLBENCH_DATA_DIR}/workloads)

# The build tree has links where an installed copy has those sources and arpool's headers.
set(data ${PROJECT_BINARY_DIR}/${POOLBENCH_DATA_DIR})
set(headers ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR})
file(MAKE_DIRECTORY ${data}/workloads ${data}/pools ${headers})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/impls/include/arpool ${headers}/arpool SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_BINARY_DIR}/binding.c ${data}/workloads/binding.c SYMBOLIC)
foreach(path ${workloads} workloads/workload.h workloads/apps workloads/support workloads/trace)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${data}/${path} SYMBOLIC)
endforeach()

# pools/NAME.flags tells the compiler how to inline a shipped pool into an outside workload.
function(ship_inline_flags pool)
  file(GENERATE OUTPUT ${data}/pools/${pool}.flags CONTENT "$<JOIN:${ARGN},\n>\n")
  install(FILES ${data}/pools/${pool}.flags DESTINATION ${POOLBENCH_DATA_DIR}/pools)
endfunction()

foreach(pool IN LISTS ARPOOL_POOLS)
  ship_inline_flags(${pool} -DARPOOL_IMPL=${pool})
endforeach()
get_property(peers GLOBAL PROPERTY POOLBENCH_INLINE_POOLS)
foreach(peer IN LISTS peers)
  get_target_property(source pool_${peer} POOL_SOURCE)
  file(CREATE_LINK ${source} ${data}/pools/${peer}.c SYMBOLIC)
  install(FILES ${source} RENAME ${peer}.c DESTINATION ${POOLBENCH_DATA_DIR}/pools)
  set(flags "'-DBINDING_PLUGIN=\"pools/${peer}.c\"'")
  if(TARGET peer_${peer})
    set(folders $<TARGET_PROPERTY:peer_${peer},INTERFACE_INCLUDE_DIRECTORIES>)
    list(APPEND flags $<TARGET_PROPERTY:peer_${peer},INTERFACE_COMPILE_OPTIONS>
         "$<$<BOOL:${folders}>:'-I$<JOIN:${folders},' '-I>'>")
  endif()
  ship_inline_flags(${peer} ${flags})
endforeach()

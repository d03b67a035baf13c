# How arpool's libraries are built, named and found. Target arpool_NAME is arpool::NAME to users.

function(arpool_install)
  if(ARPOOL_INSTALL)
    install(${ARGV})
  endif()
endfunction()

function(arpool_export name)
  add_library(arpool::${name} ALIAS arpool_${name})
  set_target_properties(arpool_${name} PROPERTIES EXPORT_NAME ${name})
  arpool_install(TARGETS arpool_${name} EXPORT arpool
    LIBRARY COMPONENT library NAMELINK_COMPONENT dev ARCHIVE COMPONENT dev)
endfunction()

# An archive of one object whose hidden symbols are local, so that none can clash with a program's.
function(arpool_add_archive target objects output)
  add_custom_command(OUTPUT ${output}.o DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
    COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:${objects}> -o ${output}.o
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${output}.o COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${target} STATIC ${output}.o)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${output} LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
endfunction()

# arpool_add_library(NAME OUTPUT file-name SOURCES file... LINK target... [[SYSTEM_]INCLUDES ...])
#
# Only ARPOOL_API symbols are exported. Whatever holds the code is never unloaded, because threads
# that outlive a dlclose still run its exit hooks.
function(arpool_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT "SOURCES;LINK;INCLUDES;SYSTEM_INCLUDES")
  set(target arpool_${name})
  set(objects ${target}_objects)
  add_library(${objects} OBJECT ${arg_SOURCES})
  set_target_properties(${objects} PROPERTIES C_VISIBILITY_PRESET hidden)
  target_include_directories(${objects} PRIVATE ${PROJECT_SOURCE_DIR}/impls)
  # Link-time optimisation cannot see the thread-local variables that detail/tls.h names.
  target_compile_options(${objects} PRIVATE ${ARPOOL_CODE_FLAGS} -fno-lto)
  if(NOT ARPOOL_SANITIZE)
    target_compile_definitions(${objects} PRIVATE ARPOOL_STATES_ORDERING)
  endif()

  if(BUILD_SHARED_LIBS)
    add_library(${target} SHARED $<TARGET_OBJECTS:${objects}>)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${arg_OUTPUT}
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
    arpool_add_archive(${target}_static ${objects} ${arg_OUTPUT})
    arpool_install(TARGETS ${target}_static ARCHIVE COMPONENT dev)
  else()
    arpool_add_archive(${target} ${objects} ${arg_OUTPUT})
    target_link_options(${target} INTERFACE LINKER:-z,nodelete)
  endif()
  foreach(each ${target} ${objects})
    target_link_libraries(${each} PUBLIC ${arg_LINK})
    target_include_directories(${each} PUBLIC ${arg_INCLUDES})
    target_include_directories(${each} SYSTEM PUBLIC ${arg_SYSTEM_INCLUDES})
  endforeach()
  arpool_export(${name})

  if(ARPOOL_HARNESS)
    set(file lib${arg_OUTPUT}.so.${PROJECT_VERSION_MAJOR})
    poolbench_add_layouts(${target} ${PROJECT_BINARY_DIR}/${POOLBENCH_MODULE_DIR} ${file}
      $<TARGET_OBJECTS:${objects}>)
    poolbench_ship_layouts(${target} ${file} ${POOLBENCH_MODULE_DIR})
  endif()
endfunction()

function(arpool_add_interface name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_library(arpool_${name} INTERFACE)
  target_link_libraries(arpool_${name} INTERFACE ${arg_LINK})
  arpool_export(${name})
endfunction()

# arpool_add_pkg_config(MODULE DESCRIPTION [CFLAGS ...] [LIBS ...] [REQUIRES ...]). Every module
# brings the core. The build tree gets one too, in its own lib/pkgconfig.
function(arpool_add_pkg_config module description)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "CFLAGS;LIBS;REQUIRES")
  foreach(field CFLAGS LIBS REQUIRES)
    list(JOIN arg_${field} " " ${field})
  endforeach()
  set(template ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/module.pc.in)
  set(folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

  set(includedir ${PROJECT_SOURCE_DIR}/impls/include)
  configure_file(${template} ${PROJECT_BINARY_DIR}/${folder}/${module}.pc @ONLY)

  file(RELATIVE_PATH includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(includedir "\${libdir}/${includedir}")
  configure_file(${template} ${PROJECT_BINARY_DIR}/to-install/${module}.pc @ONLY)
  arpool_install(FILES ${PROJECT_BINARY_DIR}/to-install/${module}.pc DESTINATION ${folder}
    COMPONENT dev)
endfunction()

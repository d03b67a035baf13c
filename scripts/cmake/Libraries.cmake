# How arpool's libraries are built, named and found. Target arpool_NAME is arpool::NAME to users.

function(arpool_export name)
  add_library(arpool::${name} ALIAS arpool_${name})
  set_target_properties(arpool_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS arpool_${name} EXPORT arpool)
endfunction()

# arpool_add_library(NAME OUTPUT file-name SOURCES file...). Only ARPOOL_API symbols are exported.
# It is never unloaded, because threads that outlive a dlclose still run its exit hooks.
function(arpool_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT SOURCES)
  add_library(arpool_${name} SHARED ${arg_SOURCES})
  set_target_properties(arpool_${name} PROPERTIES OUTPUT_NAME ${arg_OUTPUT}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} C_VISIBILITY_PRESET hidden)
  target_include_directories(arpool_${name} PRIVATE ${PROJECT_SOURCE_DIR}/impls)
  target_compile_options(arpool_${name} PRIVATE ${ARPOOL_MEASURED_FLAGS})
  if(NOT ARPOOL_SANITIZE)
    target_compile_definitions(arpool_${name} PRIVATE ARPOOL_STATES_ORDERING)
  endif()
  target_link_options(arpool_${name} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
  arpool_export(${name})
  if(ARPOOL_HARNESS)
    set(file lib${arg_OUTPUT}.so.${PROJECT_VERSION_MAJOR})
    poolbench_add_layouts(arpool_${name} ${PROJECT_BINARY_DIR}/${POOLBENCH_MODULE_DIR} ${file})
    poolbench_ship_layouts(arpool_${name} ${file} ${POOLBENCH_MODULE_DIR})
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
  install(FILES ${PROJECT_BINARY_DIR}/to-install/${module}.pc DESTINATION ${folder})
endfunction()

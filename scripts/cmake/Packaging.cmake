# What lets others use an installed copy: the CMake package and the .deb.
include(CMakePackageConfigHelpers)

set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/arpool)
set(generated ${PROJECT_BINARY_DIR}/to-install)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/arpool-config.cmake.in
  ${generated}/arpool-config.cmake INSTALL_DESTINATION ${folder} PATH_VARS POOLBENCH_DATA_DIR)
write_basic_package_version_file(${generated}/arpool-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT arpool NAMESPACE arpool:: FILE arpool-targets.cmake DESTINATION ${folder}
        COMPONENT dev)
install(FILES ${generated}/arpool-config.cmake ${generated}/arpool-config-version.cmake
        DESTINATION ${folder} COMPONENT dev)
if(ARPOOL_HARNESS)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/PoolbenchAddPool.cmake DESTINATION ${folder})
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT dev)
install(FILES CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT dev)

include(Debian)

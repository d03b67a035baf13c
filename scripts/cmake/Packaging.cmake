# What lets others use an installed copy: the CMake package and the .deb.
include(CMakePackageConfigHelpers)

set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/arpool)
set(generated ${PROJECT_BINARY_DIR}/to-install)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/arpool-config.cmake.in
  ${generated}/arpool-config.cmake INSTALL_DESTINATION ${folder} PATH_VARS POOLBENCH_DATA_DIR)
write_basic_package_version_file(${generated}/arpool-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT arpool NAMESPACE arpool:: FILE arpool-targets.cmake DESTINATION ${folder})
install(FILES ${generated}/arpool-config.cmake ${generated}/arpool-config-version.cmake
        DESTINATION ${folder})
if(ARPOOL_HARNESS)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/PoolbenchAddPool.cmake DESTINATION ${folder})
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The arpool project")
set(CPACK_PACKAGE_DESCRIPTION "arpool is a C library of autorelease pools. poolbench checks,
measures and compares them, and anyone else's.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(ARPOOL_HARNESS)
  # Used at run time without being linked, so dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libjemalloc2, python3-matplotlib")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev, libck-dev, libuv1-dev, pkg-config, valgrind")
include(CPack)

# Three .deb packages, one for each install component: library, dev and poolbench.
set(library libarpool${PROJECT_VERSION_MAJOR})
set(debian ${PROJECT_SOURCE_DIR}/scripts/debian)
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL library dev)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The arpool project <arpool@packages.invalid>"
    CACHE STRING "The maintainer of the .deb packages")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SOURCE ${PROJECT_NAME})
set(CPACK_DEBIAN_PACKAGE_BREAKS "arpool (<< 0.3)") # which held all three
set(CPACK_DEBIAN_PACKAGE_REPLACES ${CPACK_DEBIAN_PACKAGE_BREAKS})

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME ${library})
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_CONTROL_EXTRA ${debian}/triggers)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The shared libraries: autorelease pools, counted objects,
blocks and the functions that Objective-C's ARC calls.")

set(CPACK_DEBIAN_DEV_PACKAGE_NAME libarpool-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "${library} (= ${PROJECT_VERSION}), libc6-dev")
set(CPACK_DEBIAN_DEV_PACKAGE_RECOMMENDS "libuv1-dev, pkg-config")
set(CPACK_DEBIAN_DEV_DESCRIPTION "The headers, static libraries and manual of arpool, and its
files for pkg-config and CMake.")

if(ARPOOL_HARNESS)
  list(APPEND CPACK_COMPONENTS_ALL poolbench)
  set(CPACK_DEBIAN_POOLBENCH_PACKAGE_NAME poolbench)
  # Used at run time without being linked, so dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_POOLBENCH_PACKAGE_DEPENDS
      "${library} (= ${PROJECT_VERSION}), libjemalloc2, libmimalloc2.0, python3, python3-matplotlib")
  set(CPACK_DEBIAN_POOLBENCH_PACKAGE_RECOMMENDS
      "gcc | c-compiler, libarpool-dev, libck-dev, valgrind")
  set(CPACK_DEBIAN_POOLBENCH_DESCRIPTION "poolbench checks, measures and compares autorelease
pools: arpool's, and anyone else's.")
endif()

install(FILES ${debian}/lintian-overrides RENAME libarpool-dev COMPONENT dev EXCLUDE_FROM_ALL
        DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/lintian/overrides)

# Each package must have a changelog in Debian's form, compressed.
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(changelog ${PROJECT_BINARY_DIR}/to-install/changelog)
configure_file(${debian}/changelog.in ${changelog} @ONLY)
file(ARCHIVE_CREATE OUTPUT ${changelog}.gz PATHS ${changelog} FORMAT raw COMPRESSION GZip
     COMPRESSION_LEVEL 9)
foreach(component IN LISTS CPACK_COMPONENTS_ALL)
  string(TOUPPER ${component} name)
  install(FILES ${changelog}.gz COMPONENT ${component} EXCLUDE_FROM_ALL
          DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/${CPACK_DEBIAN_${name}_PACKAGE_NAME})
endforeach()

include(CPack)

# Flags and output folders common to every target.
include(GNUInstallDirs)
find_package(PkgConfig)
find_package(Threads REQUIRED)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra $<$<BOOL:${ARPOOL_WERROR}>:-Werror>)

# Everything that is timed gets these flags: the library, the workloads and every plug-in. The
# alignment keeps an unrelated edit from moving a hot loop across a fetch block.
# The library's sources choose their own TLS model.
set(ARPOOL_CODE_FLAGS -fno-plt -fno-semantic-interposition -falign-functions=64 -falign-loops=64)
set(ARPOOL_MEASURED_FLAGS -ftls-model=initial-exec ${ARPOOL_CODE_FLAGS})

# Debian requires each shared object to name the C library, even if it calls nothing there.
string(APPEND CMAKE_C_STANDARD_LIBRARIES " -Wl,--no-as-needed -lc")

if(ARPOOL_SANITIZE)
  add_compile_options(-fsanitize=${ARPOOL_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${ARPOOL_SANITIZE})
endif()

# The build tree has the layout of an installed one, so poolbench finds its files the same way in
# both: relative to itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(POOLBENCH_MODULE_DIR ${CMAKE_INSTALL_LIBDIR}/poolbench)
set(POOLBENCH_DATA_DIR ${CMAKE_INSTALL_DATADIR}/poolbench)
set(CMAKE_INSTALL_RPATH $ORIGIN)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME poolbench)

# Ships files in a folder of poolbench's data, in the build tree and when installed.
function(poolbench_ship folder)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${PROJECT_BINARY_DIR}/${POOLBENCH_DATA_DIR}/${folder}/${name} COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION ${POOLBENCH_DATA_DIR}/${folder})
endfunction()

include(PoolbenchAddPool)
set_property(GLOBAL PROPERTY POOLBENCH_BINDING_SOURCE ${PROJECT_BINARY_DIR}/workloads/binding.c)
set_property(GLOBAL PROPERTY POOLBENCH_INCLUDE_DIR ${PROJECT_SOURCE_DIR})

# Installs what poolbench_add_layouts made, if it made anything.
function(poolbench_ship_layouts target file folder)
  if(NOT TARGET ${target}_layout_0)
    return()
  endif()
  file(RELATIVE_PATH libraries /${folder}/layouts/0 /${CMAKE_INSTALL_LIBDIR})
  foreach(layout RANGE 7)
    set_target_properties(${target}_layout_${layout} PROPERTIES INSTALL_RPATH $ORIGIN/${libraries})
    install(TARGETS ${target}_layout_${layout} DESTINATION ${folder}/layouts/${layout})
  endforeach()
  install(FILES ${PROJECT_BINARY_DIR}/${folder}/layouts/${file}.id DESTINATION ${folder}/layouts)
endfunction()

# Makes a module NAME.so in a folder of poolbench's own.
function(poolbench_ship_module target name folder)
  cmake_path(SET folder NORMALIZE ${POOLBENCH_MODULE_DIR}/${folder})
  file(RELATIVE_PATH libraries /${folder} /${CMAKE_INSTALL_LIBDIR})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    INSTALL_RPATH $ORIGIN/${libraries} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  install(TARGETS ${target} DESTINATION ${folder})
  poolbench_ship_layouts(${target} ${name}.so ${folder})
endfunction()

# poolbench_add_pool, for a pool that poolbench comes with and finds by name.
function(poolbench_ship_pool name)
  poolbench_add_pool(${ARGV})
  poolbench_ship_module(pool_${name} ${name} pools)
endfunction()

# Adds every folder below the current one that has a CMakeLists.txt.
macro(add_each_subdirectory)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endmacro()

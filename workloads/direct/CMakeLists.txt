# Direct contenders, each built if what it needs is here.
function(add_direct name source)
  add_library(direct_${name} MODULE ${source})
  set_target_properties(direct_${name} PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(direct_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(direct_${name} PRIVATE POOLBENCH_VERSION="${PROJECT_VERSION}")
  target_link_libraries(direct_${name} PRIVATE arpool::plugin ${ARGN})
  poolbench_add_layouts(direct_${name} $<TARGET_FILE_DIR:direct_${name}> ${name}.so
    $<FILTER:${CMAKE_CURRENT_BINARY_DIR}/${source},INCLUDE,\\.o$>)
  poolbench_ship_module(direct_${name} ${name} direct)
endfunction()

add_direct(flat-ungated flat_ungated.c)
add_direct(cxx-flat cxx_flat.c stdc++)
target_sources(direct_cxx-flat PRIVATE cxx.cpp)
add_direct(foreign-flat foreign_flat.c)
add_direct(foreign-array foreign_array.c)

foreach(peer apr talloc gnustep)
  if(TARGET pool_${peer})
    add_direct(${peer}-direct ${peer}.c peer_${peer})
  endif()
endforeach()

if(TARGET pool_apr)
  add_direct(apr-arena apr_arena.c peer_apr)
endif()

find_library(BLOCKS_RUNTIME_LIBRARY libBlocksRuntime.so.0)
if(BLOCKS_RUNTIME_LIBRARY)
  add_direct(libblocksruntime libblocksruntime.c ${BLOCKS_RUNTIME_LIBRARY})
endif()

find_program(CLANG clang)
foreach(pool baseline dedup flat)
  if(CLANG)
    add_custom_command(OUTPUT arc-${pool}.o DEPENDS arc.m DEPFILE arc-${pool}.d
      COMMAND ${CLANG} -c -O2 -fPIC -fobjc-arc -fobjc-runtime=gnustep-1.9 -fno-objc-exceptions
              ${ARPOOL_MEASURED_FLAGS} -DARPOOL_IMPL=${pool} -DPOOLBENCH_VERSION="${PROJECT_VERSION}"
              -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/impls/include -MD -MF arc-${pool}.d
              ${CMAKE_CURRENT_SOURCE_DIR}/arc.m -o arc-${pool}.o VERBATIM)
    add_direct(arc-${pool} arc-${pool}.o arpool::objc-${pool})
  endif()
endforeach()

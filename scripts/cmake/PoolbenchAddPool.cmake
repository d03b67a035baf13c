# Links eight copies of a target as FOLDER/layouts/N/FILE, which differ only in padding, and notes
# the original's build id beside them. poolbench takes one copy at random for each round.
# Further arguments are objects that CMake did not compile itself.
function(poolbench_add_layouts target folder file)
  if(ARPOOL_SANITIZE) # whose timings mean nothing
    return()
  endif()
  get_property(includes GLOBAL PROPERTY POOLBENCH_INCLUDE_DIR)
  target_link_options(${target} PRIVATE LINKER:--build-id)
  set(previous ${target})
  foreach(layout RANGE 7)
    set(padding poolbench_padding_${layout})
    if(NOT TARGET ${padding})
      add_library(${padding} OBJECT ${includes}/workloads/support/padding.c)
      target_compile_options(${padding} PRIVATE -DLAYOUT=${layout} -fPIC -ftls-model=initial-exec)
    endif()
    set(copy ${target}_layout_${layout})
    add_library(${copy} MODULE $<TARGET_OBJECTS:${padding}> $<TARGET_OBJECTS:${target}> ${ARGN})
    set_target_properties(${copy} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file}
      LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${folder}/layouts/${layout})
    target_link_libraries(${copy} PRIVATE
      $<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},LINK_LIBRARIES>>)
    target_link_options(${copy} PRIVATE $<TARGET_PROPERTY:${target},LINK_OPTIONS>)
    target_link_directories(${copy} PRIVATE $<TARGET_PROPERTY:${target},LINK_DIRECTORIES>)
    add_dependencies(${copy} ${previous})
    set(previous ${copy})
  endforeach()
  set_property(TARGET ${copy} PROPERTY LINK_DEPENDS $<TARGET_FILE:${target}>)
  add_custom_command(TARGET ${copy} POST_BUILD VERBATIM COMMAND ${CMAKE_OBJCOPY} -O binary
    --only-section=.note.gnu.build-id $<TARGET_FILE:${target}> ${folder}/layouts/${file}.id)
endfunction()

# poolbench_add_pool(NAME SOURCE file.c [INLINE] [LIBRARIES target...])
#
# Builds target pool_NAME, the plug-in NAME.so. With INLINE the workloads are compiled together with
# the pool, which gives it the `inline` binding as well as `call`.
function(poolbench_add_pool name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "INLINE;BUILT_IN" SOURCE LIBRARIES)
  set(target pool_${name})
  add_library(${target} MODULE)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  target_link_libraries(${target} PRIVATE arpool::plugin)

  if(arg_INLINE OR arg_BUILT_IN)
    get_property(binding GLOBAL PROPERTY POOLBENCH_BINDING_SOURCE)
    get_property(includes GLOBAL PROPERTY POOLBENCH_INCLUDE_DIR)
    target_sources(${target} PRIVATE ${binding})
    target_include_directories(${target} PRIVATE ${includes})
    target_link_libraries(${target} PRIVATE arpool::blocks arpool::uv)
  endif()
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES}) # last: one may have a blocks runtime
  if(arg_BUILT_IN)
    target_link_libraries(${target} PRIVATE arpool::${name})
  elseif(arg_INLINE)
    cmake_path(ABSOLUTE_PATH arg_SOURCE)
    target_compile_definitions(${target} PRIVATE BINDING_PLUGIN="${arg_SOURCE}")
    set_target_properties(${target} PROPERTIES POOL_SOURCE ${arg_SOURCE})
    set_property(GLOBAL APPEND PROPERTY POOLBENCH_INLINE_POOLS ${name})
  else()
    target_sources(${target} PRIVATE ${arg_SOURCE})
  endif()
  poolbench_add_layouts(${target} $<TARGET_FILE_DIR:${target}> ${name}.so)
endfunction()

add_compile_options(-Wno-unused-parameter) # cmocka and pthreads fix the signatures

add_c_test(test_biased SOURCES test_biased.c LIBRARIES arpool::flat)
add_c_test(test_weak SOURCES test_weak.c LIBRARIES arpool::flat)

set(topics stress)
if(NOT ARPOOL_SANITIZE) # a sanitizer has locks and system calls of its own
  list(APPEND topics freeze)
  if(NOT CMAKE_CROSSCOMPILING) # qemu-user has no seccomp
    list(APPEND topics system_calls)
  endif()
endif()
foreach(pool IN LISTS ARPOOL_POOLS)
  add_library(churn_${pool} OBJECT churn.c traffic.c)
  target_link_libraries(churn_${pool} PUBLIC arpool::${pool} PkgConfig::CMOCKA)
  target_link_options(churn_${pool} INTERFACE LINKER:--wrap=arpool_nursery_refill)
  foreach(topic IN LISTS topics)
    add_c_test(test_${topic}_${pool} SOURCES test_${topic}.c LIBRARIES churn_${pool})
  endforeach()
endforeach()

# The nursery steps aside under a sanitizer, which then cannot check the nursery itself.
if(ARPOOL_SANITIZE)
  foreach(test test_biased test_weak test_stress_flat)
    add_test(NAME ${test}_on_nursery COMMAND ${test})
    set_tests_properties(${test}_on_nursery PROPERTIES TIMEOUT 300
                         ENVIRONMENT ARPOOL_ALLOCATOR=nursery)
  endforeach()
endif()

if(ARPOOL_HARNESS AND NOT ARPOOL_SANITIZE)
  add_library(leaky_pool MODULE leaky_pool.c)
  target_link_libraries(leaky_pool PRIVATE arpool::plugin)
  set_target_properties(leaky_pool PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_python_tests()
endif()

# add_model(NAME FAULT...): spin must find no error in NAME.pml, and one with each fault seeded.
function(add_model name)
  foreach(fault none ${ARGN})
    set(test model_${name}_fault_${fault})
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${test}) # spin writes its files beside the model
    configure_file(${name}.pml ${folder}/${name}.pml COPYONLY)
    set(level $<IF:$<STREQUAL:${fault},none>,1,0>) # finding a fault takes less than optimising
    add_test(NAME ${test} WORKING_DIRECTORY ${folder}
             COMMAND ${SPIN} -DFAULT_${fault} -run -O${level} -DSAFETY -n -w22 -m2000000
                     ${name}.pml)
    if(fault STREQUAL none)
      set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "errors: 0"
                           FAIL_REGULAR_EXPRESSION "depth too small;Search not completed")
    else()
      set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "assertion violated")
    endif()
  endforeach()
endfunction()

find_program(SPIN spin)
if(NOT SPIN)
  message(STATUS "spin is missing: the models of counts, weak references and slabs are left out")
elseif(NOT ARPOOL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_model(biased record_freed_before_merge queued_is_not_counted disown_ignores_count
                   owner_ignores_side_record disowned_ignores_side_record merged_twice
                   batch_is_not_undone)
  add_model(nursery last_free_does_not_adopt abandon_ignores_remote_frees listed_after_abandoning
                    claim_trusts_the_listing collect_is_not_atomic adopted_slab_stays_listed)
  add_model(weak store_ignores_readers remove_reader_ignores_a_new_store)
endif()

add_compile_options(-Wno-unused-parameter) # cmocka and the callbacks fix the signatures

add_c_test(test_transaction SOURCES test_transaction.c LIBRARIES arpool::scopes arpool::flat)
foreach(pool IN LISTS ARPOOL_POOLS)
  add_c_test(test_jobs_${pool} SOURCES test_jobs.c LIBRARIES arpool::scopes arpool::${pool})
  add_c_test(test_queue_survival_${pool} LIBRARIES isolated arpool::scopes arpool::${pool}
             SOURCES test_queue_survival.c ../pools/support/fixtures.c)
  if(TARGET arpool::uv)
    add_c_test(test_run_loop_${pool} SOURCES test_run_loop.c LIBRARIES arpool::uv arpool::${pool})
  endif()
endforeach()

if(ARPOOL_HARNESS AND NOT ARPOOL_SANITIZE)
  add_python_tests()
endif()

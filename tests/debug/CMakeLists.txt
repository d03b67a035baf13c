if(ARPOOL_HARNESS AND NOT ARPOOL_SANITIZE)
  foreach(pool IN LISTS ARPOOL_POOLS)
    add_executable(debug_subject_${pool} subject.c)
    target_link_libraries(debug_subject_${pool} PRIVATE arpool::${pool})
    set_target_properties(debug_subject_${pool} PROPERTIES ENABLE_EXPORTS ON) # names in backtraces
  endforeach()
  add_python_tests()
endif()

if(ARPOOL_SANITIZE)
  add_compile_definitions(SANITIZED)
endif()
if(CMAKE_CROSSCOMPILING)
  add_compile_definitions(EMULATED)
endif()

add_c_test(nursery LIBRARIES isolated arpool::arpool
  SOURCES sizes.c reuse.c resident.c process.c fibers.c biased.c use_malloc.c support.c
          ../pools/support/fixtures.c)
set_tests_properties(nursery PROPERTIES ENVIRONMENT ARPOOL_ALLOCATOR=nursery) # under sanitizers too

add_executable(nursery_subject subject.c)
target_link_libraries(nursery_subject PRIVATE arpool::objc)

# add_subject_test(NAME ARGUMENTS ENVIRONMENT OUTPUT): what the subject prints must match OUTPUT.
function(add_subject_test name arguments environment output)
  add_test(NAME nursery_${name} COMMAND nursery_subject ${arguments})
  set_tests_properties(nursery_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}"
                       ENVIRONMENT "${environment}")
endfunction()

set(default nursery)
if(ARPOOL_SANITIZE MATCHES "address|leak|memory|thread")
  set(default malloc)
endif()
add_subject_test(by_default "keep;object" ARPOOL_ALLOCATOR= "^${default}\n$")
add_subject_test(asked_for "keep;object" ARPOOL_ALLOCATOR=Nursery "^nursery\n$")
add_subject_test(declined "keep;block" ARPOOL_ALLOCATOR=malloc "^malloc\n$")
add_subject_test(misspelt "keep;object" ARPOOL_ALLOCATOR=maloc
  "^arpool: unknown word 'maloc' in ARPOOL_ALLOCATOR. choose nursery or malloc\n${default}\n$")

foreach(thing object block)
  if(ARPOOL_SANITIZE MATCHES address)
    add_subject_test(shows_a_leaked_${thing} "leak;${thing}" "" "detected memory leaks")
  endif()
  if(ARPOOL_SANITIZE MATCHES "address|thread")
    add_subject_test(shows_a_freed_${thing} "use-after-free;${thing}" "" heap-use-after-free)
  endif()
endforeach()

# A program built without a sanitizer cannot use a library built with one.
if(ARPOOL_HARNESS AND NOT ARPOOL_SANITIZE)
  add_python_tests()
endif()

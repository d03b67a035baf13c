# A program built without a sanitizer cannot use a library built with one.
if(ARPOOL_HARNESS AND NOT ARPOOL_SANITIZE)
  add_python_tests()
endif()

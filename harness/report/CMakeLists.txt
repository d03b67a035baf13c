# The first python3 on PATH is often not the one that the system's matplotlib belongs to.
function(imports_matplotlib result python)
  execute_process(COMMAND ${python} -c "import matplotlib" RESULT_VARIABLE failed
                  OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(POOLBENCH_PYTHON python3 HINTS /usr/bin VALIDATOR imports_matplotlib
             DOC "The Python that draws the charts of 'poolbench plot'")
if(NOT POOLBENCH_PYTHON)
  message(STATUS "No Python has matplotlib: 'poolbench plot' will need one on PATH")
  set(POOLBENCH_PYTHON python3)
endif()
set_property(SOURCE report.c TARGET_DIRECTORY harness APPEND
             PROPERTY COMPILE_DEFINITIONS PLOT_PYTHON="${POOLBENCH_PYTHON}")

file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/plot/*.py
     ${PROJECT_SOURCE_DIR}/scripts/plot/page.*)
poolbench_ship(plot ${scripts})

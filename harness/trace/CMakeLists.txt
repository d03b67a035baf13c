# The recorder runs inside other people's programs, which have no sanitizer runtime. It needs
# its tail calls in every build.
file(GLOB sources CONFIGURE_DEPENDS recorder/*.c)
add_library(recorder MODULE ${sources})
target_include_directories(recorder PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(recorder PRIVATE -O2 -fexceptions -ftls-model=initial-exec -fno-sanitize=all)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(recorder PRIVATE -mprfchw) # or a prefetch for writing only reads
endif()
target_link_options(recorder PRIVATE -fno-sanitize=all LINKER:--no-undefined)
set_target_properties(recorder PROPERTIES C_VISIBILITY_PRESET hidden)
poolbench_ship_module(recorder recorder .)

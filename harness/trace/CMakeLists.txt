# The recorder runs inside other people's programs, which have no sanitizer runtime.
file(GLOB sources CONFIGURE_DEPENDS recorder/*.c)
add_library(recorder MODULE ${sources})
target_include_directories(recorder PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(recorder PRIVATE -fexceptions -ftls-model=initial-exec -fno-sanitize=all)
target_link_options(recorder PRIVATE -fno-sanitize=all LINKER:--no-undefined)
set_target_properties(recorder PROPERTIES C_VISIBILITY_PRESET hidden)
poolbench_ship_module(recorder recorder .)

find_package(ZLIB REQUIRED)
add_library(trace_format STATIC decode.c read.c write.c)
target_include_directories(trace_format PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(trace_format PRIVATE ZLIB::ZLIB)

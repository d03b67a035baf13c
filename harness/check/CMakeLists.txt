target_link_libraries(harness PUBLIC arpool::core)

add_executable(test_worker worker/main.cpp)
target_link_libraries(test_worker PRIVATE polymote_platform)

polymote_add_tests(platform polymote_platform)
add_dependencies(platform_tests test_worker)
target_compile_definitions(platform_tests PRIVATE WORKER="$<TARGET_FILE:test_worker>")

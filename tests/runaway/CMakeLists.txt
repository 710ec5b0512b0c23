# These are the threaded tests, which the `thread` preset runs under ThreadSanitizer.
polymote_add_tests(runaway polymote_test_support)
# A plugin exports nothing but its entry, so the pattern matcher is built again to be compared with Lua's own.
target_sources(runaway_tests PRIVATE ${PROJECT_SOURCE_DIR}/plugins/lua/library/patterns.cpp)
target_include_directories(runaway_tests PRIVATE ${PROJECT_SOURCE_DIR}/plugins/lua)

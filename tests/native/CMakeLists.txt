if(NOT TARGET polymote_plugin_native)
  return()
endif()

polymote_add_tests(native polymote_test_support)
add_dependencies(native_tests polymote_plugin_native embers)
target_compile_definitions(native_tests PRIVATE
  PROBE_LIBRARY="$<TARGET_FILE:test_native_probe>"
  EXAMPLE_LIBRARY="$<TARGET_FILE:embers>"
  PLUGIN_LIBRARY="$<TARGET_FILE:polymote_plugin_native>")

polymote_add_native_effect(test_native_probe SOURCES probe/probe.cpp)
add_dependencies(native_tests test_native_probe)

if(TARGET polymote_plugin_lua)
  add_dependencies(native_tests polymote_plugin_lua)
  target_compile_definitions(native_tests PRIVATE WITH_LUA)
endif()

# Behaviours follow the same rules in every language, so most of these tests speak Lua.
if(NOT TARGET polymote_plugin_lua)
  return()
endif()

polymote_add_tests(scene polymote_scene polymote_test_support)
target_compile_definitions(scene_tests PRIVATE POLYMOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# What a behaviour costs. ctest does not run it.
add_executable(scene_benchmark benchmark/main.cpp)
target_link_libraries(scene_benchmark PRIVATE polymote_scene polymote_test_support)
set_target_properties(scene_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

get_property(plugins GLOBAL PROPERTY POLYMOTE_PLUGINS)
add_dependencies(scene_tests ${plugins})
add_dependencies(scene_benchmark ${plugins})

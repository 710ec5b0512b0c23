# Behaviours follow the same rules in every language, so most of these tests speak Lua.
if(NOT TARGET polymote_plugin_lua)
  return()
endif()

polymote_add_tests(scene polymote_scene polymote_test_support)
target_compile_definitions(scene_tests PRIVATE POLYMOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

get_property(plugins GLOBAL PROPERTY POLYMOTE_PLUGINS)
add_dependencies(scene_tests ${plugins})

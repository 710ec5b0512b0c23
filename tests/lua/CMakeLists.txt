if(NOT TARGET polymote_plugin_lua)
  return()
endif()

polymote_add_tests(lua polymote_test_shaders)
add_dependencies(lua_tests polymote_plugin_lua)
target_compile_definitions(lua_tests PRIVATE POLYMOTE_LUA_SCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}/scripts")

add_executable(lua_benchmark benchmark/main.cpp)
target_link_libraries(lua_benchmark PRIVATE polymote_test_support PkgConfig::POLYMOTE_LUA)
set_target_properties(lua_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(lua_benchmark polymote_plugin_lua)

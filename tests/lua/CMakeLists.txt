polymote_add_tests(lua polymote_test_shaders)
target_compile_definitions(lua_tests PRIVATE POLYMOTE_LUA_SCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}/scripts")

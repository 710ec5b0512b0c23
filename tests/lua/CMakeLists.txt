polymote_add_tests(lua polymote_test_shaders)
target_compile_definitions(lua_tests PRIVATE POLYMOTE_LUA_SCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}/scripts")

# The C build, since the names that the C++ one exports differ between releases of Debian.
pkg_check_modules(BENCHMARK_LUA REQUIRED IMPORTED_TARGET lua5.4)
add_executable(lua_benchmark benchmark/main.cpp)
target_link_libraries(lua_benchmark PRIVATE polymote_test_support PkgConfig::BENCHMARK_LUA)
set_target_properties(lua_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(lua_benchmark polymote_plugin_lua)

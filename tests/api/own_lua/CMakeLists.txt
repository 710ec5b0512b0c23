# Programs with the C build of Lua inside them: as a shared library, and linked in with its symbols exported.
pkg_check_modules(OWN_LUA REQUIRED IMPORTED_TARGET lua5.4)
find_library(OWN_LUA_ARCHIVE liblua5.4.a REQUIRED)

polymote_add_tests(own_shared_lua Polymote::polymote PkgConfig::OWN_LUA)
polymote_add_tests(own_static_lua Polymote::polymote ${OWN_LUA_ARCHIVE} ${CMAKE_DL_LIBS})
target_include_directories(own_static_lua_tests SYSTEM PRIVATE ${OWN_LUA_INCLUDE_DIRS})
set_target_properties(own_static_lua_tests PROPERTIES ENABLE_EXPORTS ON)

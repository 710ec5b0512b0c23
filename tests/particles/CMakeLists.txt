# The step's rules are the same in every language, so these tests speak Lua.
if(TARGET polymote_plugin_lua)
  polymote_add_tests(particles polymote_test_support)
  add_dependencies(particles_tests polymote_plugin_lua)
endif()

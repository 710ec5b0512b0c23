# The host's functions must behave alike in every language, so these tests need them all.
if(TARGET polymote_plugin_lua AND TARGET polymote_plugin_angelscript AND TARGET polymote_plugin_python)
  polymote_add_tests(functions polymote_test_support)
  add_dependencies(functions_tests polymote_plugin_lua polymote_plugin_angelscript polymote_plugin_python)
endif()

# The program has the runtime itself, so there is no folder of plugins beside it.
polymote_add_plugin(drift STATIC SOURCES ../loader/plugins/drift.c)
polymote_add_tests(static_plugins polymote_api polymote_plugin_drift_static
  Polymote::plugin_lua Polymote::plugin_native Polymote::plugin_python)
add_dependencies(static_plugins_tests test_native_1)
target_compile_definitions(static_plugins_tests PRIVATE NATIVE_EFFECT="$<TARGET_FILE:test_native_1>")

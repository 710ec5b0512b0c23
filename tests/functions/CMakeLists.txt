# The host's functions must behave alike in every language, so these tests need them all.
set(plugins polymote_plugin_lua polymote_plugin_angelscript polymote_plugin_python polymote_plugin_native)
foreach(plugin IN LISTS plugins)
  if(NOT TARGET ${plugin})
    return()
  endif()
endforeach()

polymote_add_tests(functions polymote_test_support)
polymote_add_native_effect(test_native_shell SOURCES firework/shell.cpp)
add_dependencies(functions_tests ${plugins} test_native_shell)
target_compile_definitions(functions_tests PRIVATE
  FIREWORK_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/firework"
  SHELL_LIBRARY="$<TARGET_FILE:test_native_shell>")

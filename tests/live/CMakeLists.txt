# Swapping languages needs them all.
set(plugins polymote_plugin_lua polymote_plugin_angelscript polymote_plugin_python)
foreach(plugin IN LISTS plugins)
  if(NOT TARGET ${plugin})
    return()
  endif()
endforeach()

polymote_add_tests(live polymote_test_support polymote_live)
add_dependencies(live_tests ${plugins})

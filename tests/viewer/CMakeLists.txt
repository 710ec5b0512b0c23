if(NOT TARGET polymote_plugin_lua OR NOT TARGET polymote_plugin_angelscript)
  return()
endif()

find_package(X11 REQUIRED)
find_package(glfw3 REQUIRED)

polymote_add_tests(viewer polymote_test_program polymote_viewer PkgConfig::imgui PkgConfig::stb glfw X11::X11)
target_compile_definitions(viewer_tests PRIVATE GLFW_INCLUDE_NONE)

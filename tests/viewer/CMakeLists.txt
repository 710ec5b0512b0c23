find_package(X11 REQUIRED)
find_package(glfw3 REQUIRED)

polymote_add_tests(viewer polymote_test_program polymote_viewer PkgConfig::imgui PkgConfig::stb glfw X11::X11)
target_compile_definitions(viewer_tests PRIVATE GLFW_INCLUDE_NONE)

# A layout belongs to the whole display, so this has one of its own.
add_test(NAME viewer.OnADvorakKeyboard COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 1280x720x24 -noreset"
  sh -c "setxkbmap us dvorak && exec \"$0\" --gtest_filter=Editing.ControlShortcuts*" $<TARGET_FILE:viewer_tests>)

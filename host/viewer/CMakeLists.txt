find_package(glfw3 3.3 REQUIRED)
polymote_add_layer(viewer PUBLIC polymote_render PRIVATE glfw)
target_compile_definitions(polymote_viewer PRIVATE GLFW_INCLUDE_NONE)

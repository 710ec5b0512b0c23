find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)
polymote_add_layer(viewer PUBLIC polymote_live polymote_render PRIVATE glfw PkgConfig::epoxy PkgConfig::imgui ${CMAKE_DL_LIBS})
target_compile_definitions(polymote_viewer PRIVATE GLFW_INCLUDE_NONE)

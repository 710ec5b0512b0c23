find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)

polymote_add_tests(draw polymote_renderer polymote_render polymote_test_support glfw glm::glm PkgConfig::epoxy
  PkgConfig::stb)
target_compile_definitions(draw_tests PRIVATE GLFW_INCLUDE_NONE)

add_executable(draw_benchmark benchmark/main.cpp)
target_link_libraries(draw_benchmark PRIVATE polymote_renderer polymote_render glm::glm PkgConfig::epoxy)
set_target_properties(draw_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

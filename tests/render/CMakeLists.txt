find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(webpmux REQUIRED IMPORTED_TARGET libwebpmux)

polymote_add_tests(render polymote_test_program polymote_viewer PkgConfig::epoxy PkgConfig::stb
  PkgConfig::codecs PkgConfig::webpmux nlohmann_json::nlohmann_json)
target_compile_definitions(render_tests PRIVATE FOUNTAIN_FOLDER="${POLYMOTE_EFFECT_DIR}/fountain")

add_executable(render_benchmark benchmark/main.cpp)
target_link_libraries(render_benchmark PRIVATE polymote_test_support polymote_preview glm::glm PkgConfig::epoxy)
set_target_properties(render_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

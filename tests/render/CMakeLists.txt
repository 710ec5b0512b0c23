find_package(nlohmann_json REQUIRED)
pkg_check_modules(webpmux REQUIRED IMPORTED_TARGET libwebpmux)

polymote_add_tests(render polymote_test_program polymote_viewer PkgConfig::epoxy PkgConfig::stb
  PkgConfig::codecs PkgConfig::webpmux nlohmann_json::nlohmann_json)
target_compile_definitions(render_tests PRIVATE FOUNTAIN_FOLDER="${POLYMOTE_EFFECT_DIR}/fountain")

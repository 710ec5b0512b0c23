find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
polymote_add_tests(gallery polymote_test_program PkgConfig::stb nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
target_compile_definitions(gallery_tests PRIVATE EFFECT_FOLDER="${POLYMOTE_EFFECT_DIR}"
  DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs" PINNED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/pinned")

# Each bundled effect has tests of its own, and CTest looks for more only after the program is linked again.
file(GLOB effects CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/*/CMakeLists.txt)
set_target_properties(gallery_tests PROPERTIES LINK_DEPENDS "${effects}")

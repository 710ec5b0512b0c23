find_package(nlohmann_json REQUIRED)
polymote_add_tests(authoring polymote_test_program nlohmann_json::nlohmann_json)
target_compile_definitions(authoring_tests PRIVATE POLYMOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

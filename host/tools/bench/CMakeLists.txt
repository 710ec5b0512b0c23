find_package(cereal REQUIRED)
find_package(nlohmann_json REQUIRED)

polymote_add_layer(bench COLD PUBLIC polymote_preview PRIVATE polymote_gl_base cereal::cereal nlohmann_json::nlohmann_json)
target_compile_definitions(polymote_bench PRIVATE POLYMOTE_VERSION="${PROJECT_VERSION}")

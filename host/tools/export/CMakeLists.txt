find_package(nlohmann_json REQUIRED)
polymote_add_layer(export COLD PUBLIC polymote_preview PRIVATE nlohmann_json::nlohmann_json PkgConfig::stb)

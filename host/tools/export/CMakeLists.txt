find_package(nlohmann_json REQUIRED)
polymote_add_layer(export PUBLIC polymote_preview PRIVATE nlohmann_json::nlohmann_json)

# It is mostly library templates that run once.
set_source_files_properties(sheet_json.cpp PROPERTIES COMPILE_OPTIONS -O0)

find_package(nlohmann_json REQUIRED)

polymote_add_layer(bench PUBLIC polymote_preview PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(machine.cpp PROPERTIES COMPILE_DEFINITIONS POLYMOTE_VERSION="${PROJECT_VERSION}")
# It is mostly library templates that run once.
set_source_files_properties(report/json.cpp PROPERTIES COMPILE_OPTIONS -O0)

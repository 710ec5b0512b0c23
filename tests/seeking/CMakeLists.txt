# A benchmark, not a test. It is not in bench/, since it needs the tools' own classes.
add_executable(bench_seeking main.cpp)
target_compile_definitions(bench_seeking PRIVATE GALLERY_FOLDER="${POLYMOTE_EFFECT_DIR}" PLUGIN_FOLDER="${POLYMOTE_PLUGIN_DIR}")
target_link_libraries(bench_seeking PRIVATE polymote_session)
set_target_properties(bench_seeking PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

cmake_minimum_required(VERSION 3.25)
project(PolymoteFormula LANGUAGES C)

find_package(Polymote REQUIRED)

polymote_add_plugin(formula SOURCES plugin.c parse.c run.c CONFORMANCE conformance)
set_target_properties(polymote_plugin_formula PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_compile_options(polymote_plugin_formula PRIVATE -Wpedantic)
target_compile_definitions(polymote_plugin_formula PRIVATE _POSIX_C_SOURCE=200809L)  # for strdup and uselocale

enable_testing()
add_test(NAME plugin_minimal_c.tiers_agree
  COMMAND Polymote::program compare ${PROJECT_SOURCE_DIR}/whirl.toml
          --plugin-path $<TARGET_FILE_DIR:polymote_plugin_formula>)

find_package(nlohmann_json REQUIRED)
polymote_add_tests(example_plugins polymote_test_program nlohmann_json::nlohmann_json)
add_dependencies(example_plugins_tests polymote_plugin_formula)
target_compile_definitions(example_plugins_tests PRIVATE
  POLYMOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FORMULA_DIR="$<TARGET_FILE_DIR:polymote_plugin_formula>")

add_dependencies(example_plugins_tests polymote_plugin_javascript)
target_compile_definitions(example_plugins_tests PRIVATE JAVASCRIPT_DIR="$<TARGET_FILE_DIR:polymote_plugin_javascript>")
# Like the other runtimes, Duktape itself is not sanitized.
target_compile_options(duktape PRIVATE -fno-sanitize=all)

# The plugin of docs/guide/writing-a-plugin.md, from that page's own blocks of C++.
set(page ${PROJECT_SOURCE_DIR}/docs/guide/writing-a-plugin.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} rest)
set(code "")
while(rest MATCHES "```cpp\n([^`]*)```(.*)")
  string(APPEND code "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
endwhile()
file(CONFIGURE OUTPUT rpn.cpp CONTENT "@code@" @ONLY)
polymote_add_plugin(rpn SOURCES ${CMAKE_CURRENT_BINARY_DIR}/rpn.cpp)
add_dependencies(example_plugins_tests polymote_plugin_rpn)
target_compile_definitions(example_plugins_tests PRIVATE RPN_DIR="$<TARGET_FILE_DIR:polymote_plugin_rpn>")

polymote_add_tests(functions polymote_test_support)
polymote_add_native_effect(test_native_shell SOURCES firework/shell.cpp)
add_dependencies(functions_tests test_native_shell)
target_compile_definitions(functions_tests PRIVATE
  FIREWORK_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/firework"
  SHELL_LIBRARY="$<TARGET_FILE:test_native_shell>")

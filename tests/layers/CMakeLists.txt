find_program(POLYMOTE_LINT_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME layers.check COMMAND ${POLYMOTE_LINT_PYTHON} -I ${CMAKE_CURRENT_SOURCE_DIR}/test_check_layers.py)

find_program(POLYMOTE_LINT_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME docs.links COMMAND ${POLYMOTE_LINT_PYTHON} -I ${CMAKE_CURRENT_SOURCE_DIR}/test_links.py)

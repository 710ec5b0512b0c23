# What others get: the installed tree, the packages, and the project as a part of theirs. These tests install this
# build, and play the fountain in every language. An instrumented library cannot be loaded by a plain program.
if(NOT POLYMOTE_INSTALL OR POLYMOTE_SANITIZE OR CMAKE_CXX_FLAGS_RELEASE MATCHES -fsanitize)
  return()
endif()

# Only so that the linter knows how it is compiled.
add_library(package_game OBJECT game/main.cpp)
target_link_libraries(package_game PRIVATE polymote_sdk)

find_program(POLYMOTE_LINT_PYTHON python3 HINTS /usr/bin REQUIRED)

foreach(name tree binaries functions examples archives fetch)
  add_test(NAME package.${name} COMMAND ${POLYMOTE_LINT_PYTHON} -B -E -s ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(package.${name} PROPERTIES ENVIRONMENT "POLYMOTE_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 600)
endforeach()

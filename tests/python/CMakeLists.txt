polymote_add_tests(python polymote_test_shaders ${CMAKE_DL_LIBS})
target_compile_definitions(python_tests PRIVATE
  POLYMOTE_PYTHON_STUB="${PROJECT_SOURCE_DIR}/plugins/python/stubs/polymote.pyi"
  POLYMOTE_OTHER_PYTHON="$<TARGET_FILE:other_python>")
add_library(other_python MODULE mock/other_python.cpp)
add_dependencies(python_tests other_python)

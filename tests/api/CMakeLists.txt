polymote_add_tests(api Polymote::polymote polymote_test_support ${CMAKE_DL_LIBS})
target_compile_definitions(api_tests PRIVATE POLYMOTE_EFFECT_DIR="${POLYMOTE_EFFECT_DIR}")
foreach(effect explosion fireworks fountain laser polyglot rain)
  add_dependencies(api_tests polymote_effect_${effect})
endforeach()

add_subdirectory(own_lua)

add_executable(play_benchmark benchmark/main.cpp)
target_link_libraries(play_benchmark PRIVATE Polymote::polymote fmt::fmt)
target_compile_definitions(play_benchmark PRIVATE POLYMOTE_EFFECT_DIR="${POLYMOTE_EFFECT_DIR}")
set_target_properties(play_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

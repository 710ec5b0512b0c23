polymote_add_tests(api Polymote::polymote polymote_test_support ${CMAKE_DL_LIBS})
target_compile_definitions(api_tests PRIVATE POLYMOTE_EFFECT_DIR="${POLYMOTE_EFFECT_DIR}")
foreach(effect explosion fireworks fountain laser polyglot rain)
  add_dependencies(api_tests polymote_effect_${effect})
endforeach()

add_subdirectory(own_lua)

add_library(polymote_test_program STATIC support/program.cpp)
target_include_directories(polymote_test_program PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(polymote_test_program PUBLIC polymote_test_support GTest::gtest)
target_compile_definitions(polymote_test_program PRIVATE POLYMOTE_PROGRAM="$<TARGET_FILE:polymote>")
add_dependencies(polymote_test_program polymote)

# Most of the effects in these tests are written in Lua.
if(NOT TARGET polymote_plugin_lua)
  return()
endif()

find_package(nlohmann_json REQUIRED)
polymote_add_tests(cli polymote_test_program polymote_test_plugins nlohmann_json::nlohmann_json)
foreach(language angelscript python)
  if(TARGET polymote_plugin_${language})
    string(TOUPPER ${language} upper)
    target_compile_definitions(cli_tests PRIVATE POLYMOTE_WITH_${upper})
  endif()
endforeach()

cmake_minimum_required(VERSION 3.25)
project(EmbedHeadless LANGUAGES CXX)

find_package(Polymote REQUIRED)

add_executable(embed_headless main.cpp)
target_link_libraries(embed_headless PRIVATE Polymote::polymote)

enable_testing()
foreach(language lua angelscript python)
  add_test(NAME embed_headless.${language} COMMAND embed_headless grinder.toml ${language}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(embed_headless.${language} PROPERTIES PASS_REGULAR_EXPRESSION "All 400 sparks landed")
endforeach()

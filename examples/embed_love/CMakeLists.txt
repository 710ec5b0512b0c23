cmake_minimum_required(VERSION 3.25)
project(EmbedLove LANGUAGES NONE)

find_package(Polymote REQUIRED)

# Nothing is compiled. The folder `game` gets the scripts, and a paths.lua that says where Polymote is.
foreach(script conf.lua main.lua polymote.lua)
  configure_file(${script} game/${script} COPYONLY)
endforeach()
file(GENERATE OUTPUT game/paths.lua CONTENT "return {
  library = [[$<TARGET_FILE:Polymote::polymote>]],
  include = [[$<JOIN:$<TARGET_PROPERTY:Polymote::sdk,INTERFACE_INCLUDE_DIRECTORIES>,>]],
  effects = [[${Polymote_EFFECT_DIR}]],
}
")

# LÖVE cannot load a library that was built with a sanitizer.
enable_testing()
if(NOT POLYMOTE_SANITIZE AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}" MATCHES -fsanitize)
  add_test(NAME embed_love.draw COMMAND love game 45 picture.png)
  add_test(NAME embed_love.picture COMMAND love ${CMAKE_CURRENT_SOURCE_DIR}/check picture.png)
  set_tests_properties(embed_love.draw PROPERTIES FIXTURES_SETUP love_picture)
  set_tests_properties(embed_love.picture PROPERTIES FIXTURES_REQUIRED love_picture)
endif()

cmake_minimum_required(VERSION 3.25)
project(PolymoteJavaScript LANGUAGES CXX)

find_package(Polymote REQUIRED)
find_path(DUKTAPE_SOURCE_DIR duktape.c PATHS /usr/share/duktape)
if(NOT DUKTAPE_SOURCE_DIR)
  set(missing "The JavaScript plugin needs Duktape's source: install duktape-dev, or set DUKTAPE_SOURCE_DIR")
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "${missing}")
  endif()
  message(NOTICE "${missing}")
  return()
endif()
include(duktape.cmake)

polymote_add_plugin(javascript SOURCES plugin.cpp CONFORMANCE conformance)
target_link_libraries(polymote_plugin_javascript PRIVATE duktape)

enable_testing()
add_test(NAME plugin_javascript.plays
  COMMAND Polymote::program check ${PROJECT_SOURCE_DIR}/sparks.js
          --plugin-path $<TARGET_FILE_DIR:polymote_plugin_javascript>)

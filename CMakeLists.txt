cmake_minimum_required(VERSION 3.25)
project(Polymote VERSION 0.1.0 LANGUAGES C CXX)

option(POLYMOTE_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(POLYMOTE_WERROR "Treat warnings as errors" OFF)
option(POLYMOTE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(POLYMOTE_FUZZ "Build the fuzz targets with libFuzzer; needs clang" OFF)

include(cmake/Targets.cmake)
include(cmake/Effects.cmake)

add_subdirectory(host)
polymote_add_folders(plugins)
polymote_add_folders(scripts)
polymote_add_folders(examples)

if(POLYMOTE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

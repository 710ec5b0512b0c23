cmake_minimum_required(VERSION 3.25)
project(EmbedSdl LANGUAGES C)
set(CMAKE_C_STANDARD 99)

find_package(Polymote REQUIRED)
find_package(SDL2 2.0.18 REQUIRED)

add_executable(embed_sdl main.c)
target_link_libraries(embed_sdl PRIVATE Polymote::polymote SDL2::SDL2 m)
target_compile_definitions(embed_sdl PRIVATE EFFECT_DIR="${Polymote_EFFECT_DIR}")

# The test needs no display: SDL then draws in software.
enable_testing()
add_executable(check_picture check_picture.c)
target_link_libraries(check_picture PRIVATE SDL2::SDL2)
add_test(NAME embed_sdl.draw COMMAND embed_sdl 45 picture.bmp)
add_test(NAME embed_sdl.picture COMMAND check_picture picture.bmp)
set_tests_properties(embed_sdl.draw PROPERTIES FIXTURES_SETUP sdl_picture ENVIRONMENT SDL_VIDEODRIVER=dummy)
set_tests_properties(embed_sdl.picture PROPERTIES FIXTURES_REQUIRED sdl_picture)

# SDL leaves some of D-Bus's memory allocated, which LeakSanitizer would report.
if(POLYMOTE_SANITIZE)
  file(CONFIGURE OUTPUT leaks.txt CONTENT "leak:libdbus\n")
  set_property(TEST embed_sdl.draw APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_BINARY_DIR}/leaks.txt)
endif()

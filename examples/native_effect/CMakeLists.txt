cmake_minimum_required(VERSION 3.25)
project(Embers LANGUAGES C)

find_package(Polymote REQUIRED)

polymote_add_native_effect(embers SOURCES embers.c)
configure_file(embers.toml embers.toml COPYONLY)

enable_testing()
add_test(NAME native_effect.embers COMMAND Polymote::program check embers.toml)

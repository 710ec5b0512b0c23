# What find_package(Polymote) reads: the targets Polymote::*, the folder of bundled effects, and the functions that
# build plugins and native effects.

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(Polymote_FOUND FALSE)
  set(Polymote_NOT_FOUND_MESSAGE "Polymote needs CMake 3.25 or later, and this is ${CMAKE_VERSION}")
  return()
endif()
cmake_policy(VERSION 3.25)

# The targets find the prefix from this folder, which may have been reached through a link, as /lib is one to /usr/lib.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _polymote_folder)
include("${_polymote_folder}/PolymoteTargets.cmake")
cmake_path(SET Polymote_EFFECT_DIR NORMALIZE "${_polymote_folder}/../../../share/polymote/effects")
unset(_polymote_folder)
include("${CMAKE_CURRENT_LIST_DIR}/PolymoteFunctions.cmake")

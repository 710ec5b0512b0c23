# A game that fetches Polymote, and fails to configure if that changes anything of its own.
# docs/internals/building.md says how to build it.
cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES CXX)
enable_testing()

# Every variable that steers CMake, with its value. What enabling C and finding packages must record is left out.
function(list_settings result)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CMAKE|CPACK|BUILD)_")
  list(FILTER names EXCLUDE REGEX "^CMAKE_(C_|CURRENT_FUNCTION|MATCH_|HAVE_)")
  foreach(name IN LISTS names)
    list(APPEND settings "${name}=${${name}}")
  endforeach()
  foreach(name COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS INCLUDE_DIRECTORIES)
    get_directory_property(value ${name})
    list(APPEND settings "${name}=${value}")
  endforeach()
  set(${result} "${settings}" PARENT_SCOPE)
endfunction()

function(list_targets folder)
  get_directory_property(own DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  list(APPEND targets ${own})
  foreach(child IN LISTS children)
    list_targets(${child})
  endforeach()
  return(PROPAGATE targets)
endfunction()

include(FetchContent)
list_settings(before)

FetchContent_Declare(Polymote GIT_REPOSITORY "${POLYMOTE_URL}" GIT_TAG origin/HEAD)
FetchContent_MakeAvailable(Polymote)

list_settings(changed)
list(REMOVE_ITEM changed ${before})
list_targets(${polymote_SOURCE_DIR})
list(FILTER targets EXCLUDE REGEX "^polymote")
if(changed OR targets OR TARGET fmt::fmt OR DEFINED Lua_FOUND)
  message(FATAL_ERROR "Polymote has leaked settings (${changed}), targets (${targets}) or packages into the game")
endif()

add_executable(game main.cpp)
target_link_libraries(game PRIVATE Polymote::polymote)
add_test(NAME fountain COMMAND game ${polymote_BINARY_DIR}/share/polymote/effects/fountain/fountain.toml water)

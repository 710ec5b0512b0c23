# Compiler settings, and the functions that declare the project's targets.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installation, and the program finds its parts relative to itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(POLYMOTE_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/polymote)
set(POLYMOTE_EFFECT_DIR ${PROJECT_BINARY_DIR}/share/polymote/effects)

# A fused multiply-add changes float64 bits, and exact precision promises the same bits everywhere.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
if(POLYMOTE_WERROR)
  add_compile_options(-Werror)
endif()
if(POLYMOTE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(POLYMOTE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)

# Adds every folder of `parent` that has a CMakeLists.txt.
function(polymote_add_folders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# A layer of the host: polymote_<name>, from all the sources in and below this folder.
function(polymote_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(polymote_${name} STATIC ${sources})
  target_include_directories(polymote_${name} PUBLIC ${PROJECT_SOURCE_DIR}/host)
  target_link_libraries(polymote_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# A shared object that sees the public headers only, and exports `symbol` only.
function(polymote_add_module target symbol)
  add_library(${target} MODULE ${ARGN})
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${target}.exports)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ${symbol}; local: *; };\n")
  target_link_libraries(${target} PRIVATE polymote_sdk)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  set_target_properties(${target} PROPERTIES PREFIX "")
endfunction()

# A language plugin: the target polymote_plugin_<language>, built to where the program looks for it.
function(polymote_add_plugin language)
  polymote_add_module(polymote_plugin_${language} pm_plugin_entry ${ARGN})
  set_target_properties(polymote_plugin_${language} PROPERTIES
    OUTPUT_NAME ${language} LIBRARY_OUTPUT_DIRECTORY ${POLYMOTE_PLUGIN_DIR})
  set_property(GLOBAL APPEND PROPERTY POLYMOTE_PLUGINS polymote_plugin_${language})
endfunction()

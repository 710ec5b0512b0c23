# Compiler settings, and the functions that declare the project's targets.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# The build tree has the layout of an installation, and the program and library find their parts relative to themselves.
set(POLYMOTE_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/polymote)
set(POLYMOTE_EFFECT_DIR ${PROJECT_BINARY_DIR}/share/polymote/effects)

# A parent project's settings must not rename our files or move them, and we choose which sources are merged.
foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER ${configuration} configuration)
  set(CMAKE_${configuration}_POSTFIX "")
endforeach()
set(CMAKE_UNITY_BUILD OFF)

_polymote_exact_options(exact_compile_options exact_link_options)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers ${exact_compile_options})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It suspects every function that returns a reference and is given a temporary.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
add_link_options(${exact_link_options})
if(POLYMOTE_WERROR)
  add_compile_options(-Werror)
endif()
if(POLYMOTE_SANITIZE)
  set(sanitize_options -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options(${sanitize_options})
  add_link_options(-fsanitize=address,undefined)
endif()
if(POLYMOTE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)

# Adds every folder of `parent` that has a CMakeLists.txt.
function(polymote_add_folders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Compiles each folder of a target's sources as one translation unit, so that its headers and templates are compiled
# once. The files of one folder must therefore not give two things the same name, even in unnamed namespaces.
# With WHOLE, all the folders are one unit.
function(polymote_unite target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(WHOLE IN_LIST ARGN)
      set(group ${target})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${POLYMOTE_UNITY} UNITY_BUILD_MODE GROUP)
  # GCC takes the merged sources for headers, in which an unnamed namespace would be a mistake.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

set(cold_options "")
if(CMAKE_CXX_FLAGS_RELEASE MATCHES -O[23])
  set(cold_options $<$<CONFIG:Release>:-O1>)
endif()

# A precompiled header serves only the options that it was made with, so the cold layers have their own.
if(POLYMOTE_UNITY)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  foreach(target polymote_precompiled polymote_precompiled_cold)
    add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
    target_link_libraries(${target} PRIVATE fmt::fmt)
    target_precompile_headers(${target} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp)
  endforeach()
  target_compile_options(polymote_precompiled_cold PRIVATE ${cold_options})
endif()

# A layer of the host: polymote_<name>, from the sources in and below this folder, except a main.cpp.
# A COLD layer is not speed-critical, and is optimised less, which builds a third faster.
function(polymote_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "COLD" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(polymote_${name} STATIC ${sources})
  polymote_unite(polymote_${name})
  target_include_directories(polymote_${name} PUBLIC ${PROJECT_SOURCE_DIR}/host)
  target_link_libraries(polymote_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set(precompiled polymote_precompiled)
  if(arg_COLD)
    target_compile_options(polymote_${name} PRIVATE ${cold_options})
    set(precompiled polymote_precompiled_cold)
  endif()
  if(POLYMOTE_UNITY)
    target_precompile_headers(polymote_${name} REUSE_FROM ${precompiled})
  endif()
endfunction()

# Each file of the folder becomes a string in <layer>/shaders.hpp: sprite.vert is <layer>::shaders::sprite_vert.
function(polymote_embed_glsl target layer folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(strings "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${file} text)
    string(APPEND strings "inline constexpr const char* ${name} = R\"glsl(${text})glsl\";\n")
  endforeach()
  file(CONFIGURE OUTPUT generated/${layer}/shaders.hpp @ONLY
    CONTENT "#pragma once\nnamespace polymote::@layer@::shaders {\n@strings@}\n")
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/generated>)
endfunction()

# A shared object that sees the public headers only, and exports `symbol` only.
function(polymote_add_module target symbol)
  _polymote_add_module(${target} ${symbol} ${ARGN})
endfunction()

# Only the plugins of plugins/ are installed, and not those of examples and tests.
set(_polymote_skip_install ON)

# Adds plugins/, built to where the host looks for them, and lists their targets in the property POLYMOTE_PLUGINS.
function(polymote_add_bundled_plugins)
  if(POLYMOTE_INSTALL)
    set(_polymote_skip_install OFF)
  endif()
  polymote_add_folders(plugins)
  file(GLOB languages RELATIVE ${PROJECT_SOURCE_DIR}/plugins plugins/*)
  foreach(language IN LISTS languages)
    if(TARGET polymote_plugin_${language})
      _polymote_place(polymote_plugin_${language} LIBRARY ${POLYMOTE_PLUGIN_DIR})
      set_property(GLOBAL APPEND PROPERTY POLYMOTE_PLUGINS polymote_plugin_${language})
    endif()
    if(TARGET polymote_plugin_${language}_static)
      set_property(GLOBAL APPEND PROPERTY POLYMOTE_STATIC_PLUGINS ${language})
    endif()
  endforeach()
endfunction()

# Each example is a project of its own. Here its find_package(Polymote) finds this build, whose targets exist already.
function(polymote_add_examples)
  file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/polymote-config.cmake
    CONTENT "set(Polymote_EFFECT_DIR [[${POLYMOTE_EFFECT_DIR}]])\n")
  file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/polymote-config-version.cmake
    CONTENT "set(PACKAGE_VERSION ${PROJECT_VERSION})\nset(PACKAGE_VERSION_COMPATIBLE TRUE)\n")
  polymote_add_folders(examples)
endfunction()

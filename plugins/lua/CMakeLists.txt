option(POLYMOTE_WITH_LUA "Build the Lua plugin" ON)
if(NOT POLYMOTE_WITH_LUA)
  return()
endif()

# The C++ build of Lua raises errors as exceptions. The C build would jump past our destructors.
# The prefix keeps it apart from the Lua that a parent project finds.
pkg_check_modules(POLYMOTE_LUA IMPORTED_TARGET GLOBAL lua5.4-c++)
if(NOT POLYMOTE_LUA_FOUND)
  message(STATUS "Skipping the Lua plugin: the C++ build of Lua 5.4 (liblua5.4-dev) is missing")
  return()
endif()

foreach(model IN ITEMS operators library)
  file(READ front_end/${model}.lua ${model}_source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS front_end/${model}.lua)
endforeach()
configure_file(front_end/model_sources.hpp.in model_sources.hpp @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
polymote_add_plugin(lua STATIC SOURCES ${sources} CONFORMANCE conformance)
polymote_unite(polymote_plugin_lua WHOLE)
target_include_directories(polymote_plugin_lua PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})

# The plugin opens Lua's library itself; vm/runtime.hpp says why.
target_include_directories(polymote_plugin_lua SYSTEM PRIVATE ${POLYMOTE_LUA_INCLUDE_DIRS})
target_link_libraries(polymote_plugin_lua PRIVATE ${CMAKE_DL_LIBS})
target_link_options(polymote_plugin_lua PRIVATE $<$<CXX_COMPILER_ID:GNU>:LINKER:--no-undefined>)

# From 5.4.6-1, Debian's C++ build exports mangled names, under the same soname.
include(CheckLibraryExists)
check_library_exists("${POLYMOTE_LUA_LINK_LIBRARIES}" lua_gettop "" POLYMOTE_LUA_HAS_C_NAMES)
target_compile_definitions(polymote_plugin_lua PRIVATE
  POLYMOTE_LUA_LIBRARY="liblua5.4-c++.so.0"
  POLYMOTE_LUA_FOLDER="${POLYMOTE_LUA_LIBDIR}"
  POLYMOTE_LUA_HAS_C_NAMES=$<BOOL:${POLYMOTE_LUA_HAS_C_NAMES}>)

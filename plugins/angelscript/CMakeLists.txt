option(POLYMOTE_WITH_ANGELSCRIPT "Build the AngelScript plugin" ON)
if(NOT POLYMOTE_WITH_ANGELSCRIPT)
  return()
endif()

# AngelScript has no CMake or pkg-config file. The plugin has a copy of its own, since it replaces parts of the library
# and sets the allocator, which a game that also uses AngelScript must not notice.
find_path(POLYMOTE_AS_INCLUDE_DIR angelscript/scriptarray.h)
find_library(POLYMOTE_AS_ARCHIVE libangelscript.a)
find_library(POLYMOTE_AS_ADDONS_ARCHIVE libangelscript-addon.a)
if(NOT POLYMOTE_AS_INCLUDE_DIR OR NOT POLYMOTE_AS_ARCHIVE OR NOT POLYMOTE_AS_ADDONS_ARCHIVE)
  message(STATUS "Skipping the AngelScript plugin: install angelscript-dev to build it")
  return()
endif()

add_library(polymote_angelscript_runtime INTERFACE)
target_include_directories(polymote_angelscript_runtime SYSTEM INTERFACE ${POLYMOTE_AS_INCLUDE_DIR})
target_compile_definitions(polymote_angelscript_runtime INTERFACE AS_USE_NAMESPACE)
target_link_libraries(polymote_angelscript_runtime INTERFACE ${POLYMOTE_AS_ADDONS_ARCHIVE} ${POLYMOTE_AS_ARCHIVE})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
polymote_add_plugin(angelscript SOURCES ${sources} CONFORMANCE conformance)
polymote_unite(polymote_plugin_angelscript WHOLE)
target_include_directories(polymote_plugin_angelscript PRIVATE .)
target_link_libraries(polymote_plugin_angelscript PRIVATE polymote_angelscript_runtime)
file(READ vm/wrappers.cpp wrappers)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS vm/wrappers.cpp)
string(REGEX MATCHALL "POLYMOTE_WRAP\\([ \n]*\"[^\"]+" wrapped "${wrappers}")
list(TRANSFORM wrapped REPLACE ".*\"" "LINKER:--wrap=")
target_link_options(polymote_plugin_angelscript PRIVATE ${wrapped})
# AngelScript aligns the strings on its stack to four bytes only, and shares inline functions with the plugin.
target_compile_options(polymote_plugin_angelscript PRIVATE $<$<BOOL:${POLYMOTE_SANITIZE}>:-fno-sanitize=alignment>)

option(POLYMOTE_WITH_ANGELSCRIPT "Build the AngelScript plugin" ON)
if(NOT POLYMOTE_WITH_ANGELSCRIPT)
  return()
endif()

# AngelScript has no CMake or pkg-config file.
find_path(POLYMOTE_AS_INCLUDE_DIR angelscript/scriptarray.h)
find_library(POLYMOTE_AS_LIBRARY angelscript)
find_library(POLYMOTE_AS_ADDONS angelscript-addon)
if(NOT POLYMOTE_AS_INCLUDE_DIR OR NOT POLYMOTE_AS_LIBRARY OR NOT POLYMOTE_AS_ADDONS)
  message(STATUS "Skipping the AngelScript plugin: install angelscript-dev to build it")
  return()
endif()

add_library(polymote_angelscript_runtime INTERFACE)
target_include_directories(polymote_angelscript_runtime SYSTEM INTERFACE ${POLYMOTE_AS_INCLUDE_DIR})
target_compile_definitions(polymote_angelscript_runtime INTERFACE AS_USE_NAMESPACE)
target_link_libraries(polymote_angelscript_runtime INTERFACE ${POLYMOTE_AS_ADDONS} ${POLYMOTE_AS_LIBRARY})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
polymote_add_plugin(angelscript SOURCES ${sources} CONFORMANCE conformance)
target_include_directories(polymote_plugin_angelscript PRIVATE .)
target_link_libraries(polymote_plugin_angelscript PRIVATE polymote_angelscript_runtime)

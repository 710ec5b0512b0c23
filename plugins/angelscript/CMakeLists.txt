option(POLYMOTE_WITH_ANGELSCRIPT "Build the AngelScript plugin" ON)
if(NOT POLYMOTE_WITH_ANGELSCRIPT)
  return()
endif()

# AngelScript has no CMake or pkg-config file.
find_path(ANGELSCRIPT_INCLUDE_DIR angelscript/scriptarray.h)
find_library(ANGELSCRIPT_LIBRARY angelscript)
find_library(ANGELSCRIPT_ADDON_LIBRARY angelscript-addon)
if(NOT ANGELSCRIPT_INCLUDE_DIR OR NOT ANGELSCRIPT_LIBRARY OR NOT ANGELSCRIPT_ADDON_LIBRARY)
  message(STATUS "Skipping the AngelScript plugin: install angelscript-dev to build it")
  return()
endif()

add_library(polymote_angelscript_runtime INTERFACE)
target_include_directories(polymote_angelscript_runtime SYSTEM INTERFACE ${ANGELSCRIPT_INCLUDE_DIR})
target_compile_definitions(polymote_angelscript_runtime INTERFACE AS_USE_NAMESPACE)
target_link_libraries(polymote_angelscript_runtime INTERFACE ${ANGELSCRIPT_ADDON_LIBRARY} ${ANGELSCRIPT_LIBRARY})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
polymote_add_plugin(angelscript SOURCES ${sources})
target_include_directories(polymote_plugin_angelscript PRIVATE .)
target_link_libraries(polymote_plugin_angelscript PRIVATE polymote_angelscript_runtime)

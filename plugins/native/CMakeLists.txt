option(POLYMOTE_WITH_NATIVE "Build the plugin that loads effects from shared libraries" ON)
if(NOT POLYMOTE_WITH_NATIVE)
  return()
endif()

polymote_add_plugin(native STATIC SOURCES bindings.cpp image.cpp plugin.cpp)
polymote_unite(polymote_plugin_native)
target_link_libraries(polymote_plugin_native PRIVATE ${CMAKE_DL_LIBS})

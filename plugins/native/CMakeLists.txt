option(POLYMOTE_WITH_NATIVE "Build the plugin that loads effects from shared libraries" ON)
if(NOT POLYMOTE_WITH_NATIVE)
  return()
endif()

polymote_add_plugin(native SOURCES bindings.cpp elf_file.cpp image.cpp library.cpp plugin.cpp)
target_link_libraries(polymote_plugin_native PRIVATE ${CMAKE_DL_LIBS})

# The targets that other projects use, under the same names here as in the installed package.

set(POLYMOTE_EXPORTS polymote_sdk)
set_target_properties(polymote_sdk PROPERTIES EXPORT_NAME sdk)
get_property(plugins GLOBAL PROPERTY POLYMOTE_PLUGINS)

if(TARGET polymote)
  add_executable(Polymote::program ALIAS polymote)
  set_target_properties(polymote PROPERTIES EXPORT_NAME program
    INSTALL_RPATH $ORIGIN/../lib BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  _polymote_place(polymote RUNTIME ${PROJECT_BINARY_DIR}/bin)
  list(APPEND POLYMOTE_EXPORTS polymote)
endif()

# Polymote::plugin_<language>, to link into a game. A game in C does not link the C++ library by itself.
get_property(languages GLOBAL PROPERTY POLYMOTE_STATIC_PLUGINS)
foreach(language IN LISTS languages)
  set(target polymote_plugin_${language}_static)
  add_library(Polymote::plugin_${language} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME plugin_${language})
  target_link_libraries(${target} INTERFACE stdc++ m ${CMAKE_DL_LIBS})
  list(APPEND POLYMOTE_EXPORTS ${target})
endforeach()

# A shared library, lib/lib<file>.so, known to other projects as Polymote::<name>.
macro(polymote_export_library target name file)
  if(TARGET ${target})
    if(NOT TARGET Polymote::${name})
      add_library(Polymote::${name} ALIAS ${target})
    endif()
    # The C API only ever grows, so its version stays 1. The build tree is laid out as an installation is, so one
    # RPATH serves both, and CMake does not pad it with empty entries, which would mean the current folder.
    set_target_properties(${target} PROPERTIES
      EXPORT_NAME ${name} OUTPUT_NAME ${file}
      SOVERSION 1
      INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
    _polymote_place(${target} LIBRARY ${PROJECT_BINARY_DIR}/lib)
    set(exports ${PROJECT_SOURCE_DIR}/cmake/library.exports)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
    if(plugins)
      add_dependencies(${target} ${plugins})
    endif()
    list(APPEND POLYMOTE_EXPORTS ${target})
  endif()
endmacro()

polymote_export_library(polymote_library polymote polymote)
polymote_export_library(polymote_renderer renderer polymote_renderer)

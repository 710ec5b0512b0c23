option(POLYMOTE_WITH_PYTHON "Build the Python plugin" ON)
if(NOT POLYMOTE_WITH_PYTHON)
  return()
endif()

# CMake would take the first Python on PATH, which may be a private one without the system's packages.
if(NOT Python3_EXECUTABLE AND NOT Python3_ROOT_DIR AND EXISTS /usr/bin/python3)
  set(Python3_EXECUTABLE /usr/bin/python3)
endif()
find_package(Python3 3.11 QUIET COMPONENTS Interpreter Development.Embed)
# Only the headers are needed, and pybind11's own package would search for a Python again.
find_path(POLYMOTE_PYBIND11_DIR pybind11/pybind11.h)
if(NOT Python3_FOUND OR NOT POLYMOTE_PYBIND11_DIR)
  message(STATUS "Skipping the Python plugin: it needs Python 3.11 (python3-dev) and pybind11 (pybind11-dev)")
  return()
endif()

file(GLOB_RECURSE glue CONFIGURE_DEPENDS glue/*.py)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_custom_command(OUTPUT ${embedded}
  COMMAND Python3::Interpreter -E -s -B ${CMAKE_CURRENT_SOURCE_DIR}/embed.py ${embedded}
  DEPENDS embed.py ${glue}
  COMMENT "Embedding the Python plugin's glue")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
polymote_add_plugin(python STATIC SOURCES ${sources} ${embedded} CONFORMANCE conformance)
polymote_unite(polymote_plugin_python WHOLE)
target_include_directories(polymote_plugin_python PRIVATE .)
target_include_directories(polymote_plugin_python SYSTEM PRIVATE ${POLYMOTE_PYBIND11_DIR})
target_compile_definitions(polymote_plugin_python PRIVATE POLYMOTE_PYTHON_EXECUTABLE="${Python3_EXECUTABLE}")
target_link_libraries(polymote_plugin_python PRIVATE Python3::Python ${CMAKE_DL_LIBS})
target_link_libraries(polymote_plugin_python_static INTERFACE $<INSTALL_INTERFACE:${Python3_LIBRARIES}>)
# The glue changes more often than the C++, and needs none of its headers.
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

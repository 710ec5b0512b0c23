polymote_add_tests(native polymote_session Polymote::polymote polymote_test_support)
target_sources(native_tests PRIVATE ../session/session_fixture.cpp)
add_dependencies(native_tests embers)
target_compile_definitions(native_tests PRIVATE
  PROBE_LIBRARY="$<TARGET_FILE:test_native_probe>"
  EXAMPLE_LIBRARY="$<TARGET_FILE:embers>"
  PLUGIN_LIBRARY="$<TARGET_FILE:polymote_plugin_native>")

polymote_add_native_effect(test_native_probe SOURCES probe/probe.cpp)
add_dependencies(native_tests test_native_probe)

# Versions of one effect, and a library that the third finds by $ORIGIN alone.
add_library(test_native_neighbour SHARED versioned/neighbour.cpp)
foreach(name IN ITEMS 1 2 3 neighbour)
  if(NOT TARGET test_native_${name})
    add_library(test_native_${name} MODULE versioned/versioned.cpp)
  endif()
  target_include_directories(test_native_${name} PRIVATE ${PROJECT_SOURCE_DIR}/host/include)
  set_target_properties(test_native_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/versions
    CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
  add_dependencies(native_tests test_native_${name})
endforeach()
target_compile_definitions(test_native_1 PRIVATE VERSION=1)
target_compile_definitions(test_native_2 PRIVATE VERSION=2)
target_link_libraries(test_native_3 PRIVATE test_native_neighbour)
target_compile_definitions(native_tests PRIVATE VERSIONS_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/versions")

polymote_add_module(test_plugin_faulty pm_plugin_entry faulty/plugin.cpp)
set_target_properties(test_plugin_faulty PROPERTIES
  OUTPUT_NAME faulty LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/plugins/faulty)
target_compile_definitions(test_plugin_faulty PRIVATE SOUND_PLUGIN="$<TARGET_FILE:polymote_plugin_lua>")
target_link_libraries(test_plugin_faulty PRIVATE ${CMAKE_DL_LIBS})

find_package(nlohmann_json REQUIRED)
polymote_add_tests(conformance polymote_test_program polymote_conformance nlohmann_json::nlohmann_json)
add_dependencies(conformance_tests test_plugin_faulty)
target_compile_definitions(conformance_tests PRIVATE
  FAULTY_FOLDER="$<TARGET_FILE_DIR:test_plugin_faulty>" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

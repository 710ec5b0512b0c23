# Plugins for tests: a good one in plain C in drift/, and one for each oddity in odd/.
set(folder ${PROJECT_BINARY_DIR}/tests/plugins)
add_library(polymote_test_plugins INTERFACE)
target_compile_definitions(polymote_test_plugins INTERFACE POLYMOTE_TEST_PLUGINS="${folder}")

function(polymote_add_test_plugin kind name)
  polymote_add_module(test_plugin_${name} pm_plugin_entry plugins/${kind}.c)
  set_target_properties(test_plugin_${name} PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${folder}/${kind} C_EXTENSIONS OFF)
  target_compile_options(test_plugin_${name} PRIVATE -Wpedantic)
  add_dependencies(polymote_test_plugins test_plugin_${name})
endfunction()

polymote_add_test_plugin(drift drift)
foreach(oddity newer_major newer_minor no_dot no_entry null_name null_table same_extension same_language short_engine
               short_table unresolved)
  polymote_add_test_plugin(odd ${oddity})
  target_compile_definitions(test_plugin_${oddity} PRIVATE ODDITY="${oddity}" ODD_${oddity})
endforeach()

polymote_add_tests(loader polymote_test_support polymote_test_plugins)

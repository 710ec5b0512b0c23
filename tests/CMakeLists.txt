find_package(GTest REQUIRED)
include(GoogleTest)

# A test that vanished with its plugin would pass unseen.
foreach(language lua angelscript python native javascript)
  if(NOT TARGET polymote_plugin_${language})
    message(FATAL_ERROR "The tests need the ${language} plugin. Run ./dev setup, or configure with -DPOLYMOTE_TESTS=OFF")
  endif()
endforeach()
get_property(bundled_plugins GLOBAL PROPERTY POLYMOTE_PLUGINS)

# The tests' own code is not optimised, and the sanitizers watch only the product, which spares most of their build time.
if(POLYMOTE_SANITIZE AND NOT POLYMOTE_FUZZ)
  get_directory_property(options COMPILE_OPTIONS)
  list(REMOVE_ITEM options ${sanitize_options})
  set_property(DIRECTORY PROPERTY COMPILE_OPTIONS ${options})
  add_compile_definitions(POLYMOTE_SANITIZE)
endif()

# A test program, <name>_tests, from the sources in this folder. The other arguments are libraries to link.
function(polymote_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  polymote_unite(${name}_tests)
  target_compile_options(${name}_tests PRIVATE -O0 -Wno-shadow)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE GTest::gtest_main GTest::gmock ${ARGN})
  add_dependencies(${name}_tests ${bundled_plugins})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

polymote_add_folders(.)

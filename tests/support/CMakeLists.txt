file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(polymote_test_support STATIC ${sources})
polymote_unite(polymote_test_support)
target_include_directories(polymote_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(polymote_test_support PUBLIC polymote_runtime polymote_platform)
target_compile_definitions(polymote_test_support PUBLIC POLYMOTE_PLUGIN_DIR="${POLYMOTE_PLUGIN_DIR}"
  PRIVATE POLYMOTE_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")

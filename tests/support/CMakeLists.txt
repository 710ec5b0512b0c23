file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(polymote_test_support STATIC ${sources})
target_include_directories(polymote_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(polymote_test_support PUBLIC polymote_particles)
target_compile_definitions(polymote_test_support PUBLIC POLYMOTE_PLUGIN_DIR="${POLYMOTE_PLUGIN_DIR}")
set_source_files_properties(whole_runs.cpp PROPERTIES
  COMPILE_DEFINITIONS POLYMOTE_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
set_source_files_properties(overhead.cpp PROPERTIES
  COMPILE_DEFINITIONS POLYMOTE_WORKLOAD_DIR="${PROJECT_SOURCE_DIR}/bench/workloads")

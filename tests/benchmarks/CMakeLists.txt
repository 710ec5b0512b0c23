# The benchmark measures the jit against hand-written AVX2, so it is for x86-64 only. ctest does not run it.
if(NOT TARGET polymote_hand_written)
  return()
endif()

add_executable(polymote_benchmark main.cpp race.cpp)
target_include_directories(polymote_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(polymote_benchmark PRIVATE polymote_runtime polymote_hand_written fmt::fmt)
set_target_properties(polymote_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_definitions(polymote_benchmark PRIVATE
  POLYMOTE_PLUGIN_DIR="${POLYMOTE_PLUGIN_DIR}"
  POLYMOTE_WORKLOAD_DIR="${POLYMOTE_WORKLOAD_DIR}"
  POLYMOTE_FOUNTAIN="${PROJECT_SOURCE_DIR}/scripts/fountain/fountain.toml")
get_property(plugins GLOBAL PROPERTY POLYMOTE_PLUGINS)
add_dependencies(polymote_benchmark polymote_workloads ${plugins})

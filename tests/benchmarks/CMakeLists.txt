# The benchmark measures the jit against hand-written AVX2, so it is for x86-64 only. ctest does not run it.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()

add_library(polymote_hand_written STATIC hand_written/bounce.cpp hand_written/swirl.cpp)
target_compile_options(polymote_hand_written PRIVATE -mavx2 -mfma)
target_include_directories(polymote_hand_written PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(polymote_hand_written PRIVATE PkgConfig::SLEEF)

add_executable(polymote_benchmark main.cpp race.cpp)
target_link_libraries(polymote_benchmark PRIVATE polymote_particles polymote_hand_written fmt::fmt)
set_target_properties(polymote_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_definitions(polymote_benchmark PRIVATE
  POLYMOTE_PLUGIN_DIR="${POLYMOTE_PLUGIN_DIR}"
  POLYMOTE_NATIVE_DIR="${CMAKE_CURRENT_BINARY_DIR}"
  POLYMOTE_WORKLOAD_DIR="${CMAKE_CURRENT_SOURCE_DIR}/workloads"
  POLYMOTE_FOUNTAIN="${PROJECT_SOURCE_DIR}/scripts/fountain/fountain.toml")
get_property(plugins GLOBAL PROPERTY POLYMOTE_PLUGINS)
add_dependencies(polymote_benchmark ${plugins})

foreach(name bounce_exact bounce_fast swirl_exact swirl_fast)
  polymote_add_native_effect(polymote_${name} NAME ${name} SOURCES hand_written/native_effect.cpp)
  target_compile_definitions(polymote_${name} PRIVATE POLYMOTE_WORKLOAD=${name})
  target_link_libraries(polymote_${name} PRIVATE polymote_hand_written)
  add_dependencies(polymote_benchmark polymote_${name})
endforeach()

find_package(nlohmann_json REQUIRED)

add_library(polymote_test_shaders STATIC support/shaders.cpp)
target_link_libraries(polymote_test_shaders PUBLIC polymote_test_support PRIVATE polymote_preview polymote_gl_base)

polymote_add_tests(gpu polymote_test_shaders polymote_test_program polymote_session polymote_preview PkgConfig::epoxy
  nlohmann_json::nlohmann_json)
target_compile_definitions(gpu_tests PRIVATE
  EFFECT_FOLDER="${POLYMOTE_EFFECT_DIR}" WORKLOAD_FOLDER="${PROJECT_SOURCE_DIR}/bench/workloads")

polymote_add_tests(scene polymote_scene polymote_test_support)
target_compile_definitions(scene_tests PRIVATE POLYMOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

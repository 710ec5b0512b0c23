polymote_add_tests(session polymote_session polymote_test_support)
target_compile_definitions(session_tests PRIVATE GALLERY_FOLDER="${PROJECT_SOURCE_DIR}/scripts")

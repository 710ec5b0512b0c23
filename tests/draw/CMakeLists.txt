find_package(glfw3 3.3 REQUIRED)

polymote_add_tests(draw polymote_renderer polymote_preview polymote_test_support glfw PkgConfig::epoxy
  PkgConfig::stb)
target_compile_definitions(draw_tests PRIVATE GLFW_INCLUDE_NONE)

# Mesa offers OpenGL 4.5 unless told otherwise, and the renderer takes other paths without its extensions.
add_test(NAME draw.OnPlainOpenGl33 COMMAND draw_tests --gtest_filter=Framebuffers.AnOrdinary*:GameCamera.SoftEdges*)
set(absent "-GL_ARB_clip_control -GL_ARB_draw_buffers_blend -GL_ARB_transform_feedback2 -GL_ARB_sample_shading")
set_tests_properties(draw.OnPlainOpenGl33 PROPERTIES
  ENVIRONMENT "MESA_GL_VERSION_OVERRIDE=3.3;MESA_EXTENSION_OVERRIDE=${absent} -GL_ARB_ES3_compatibility")

# The example terminates GLFW, as a game would. That unloads Mesa's driver, whose globals then look like leaks.
if(POLYMOTE_SANITIZE AND TARGET embed_glfw)
  target_sources(embed_glfw PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/example/no_leak_check.c)
endif()

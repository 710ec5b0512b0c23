find_package(glm REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
set(libraries glm::glm PkgConfig::epoxy PkgConfig::stb ${CMAKE_DL_LIBS})

polymote_add_layer(gl PUBLIC polymote_runtime PRIVATE ${libraries})
polymote_embed_glsl(polymote_gl render shaders)
add_library(polymote_renderer SHARED $<TARGET_OBJECTS:polymote_gl>)
target_link_libraries(polymote_renderer PUBLIC polymote_library PRIVATE polymote_runtime ${libraries})

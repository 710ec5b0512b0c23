pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
add_subdirectory(base)

file(GLOB sources CONFIGURE_DEPENDS renderer/*.cpp)
add_library(polymote_renderer SHARED ${sources})
polymote_unite(polymote_renderer)
polymote_embed_glsl(polymote_renderer renderer renderer/shaders)
target_link_libraries(polymote_renderer PUBLIC polymote_library PRIVATE polymote_gl_base)

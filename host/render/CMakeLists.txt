find_package(glm REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL spng libwebpdemux libwebp libexif)
polymote_add_layer(render PUBLIC polymote_scene
  PRIVATE glm::glm PkgConfig::epoxy PkgConfig::stb PkgConfig::codecs ${CMAKE_DL_LIBS})
polymote_embed_glsl(render shaders)

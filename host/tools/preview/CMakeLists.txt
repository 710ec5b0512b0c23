find_package(glm REQUIRED)
polymote_add_layer(preview PUBLIC polymote_scene polymote_gl PRIVATE glm::glm PkgConfig::epoxy PkgConfig::stb)

find_package(tomlplusplus REQUIRED)
polymote_add_layer(session COLD PUBLIC polymote_scene PRIVATE tomlplusplus::tomlplusplus)

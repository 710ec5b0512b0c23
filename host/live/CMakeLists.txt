find_package(tomlplusplus REQUIRED)
polymote_add_layer(live PUBLIC polymote_scene PRIVATE tomlplusplus::tomlplusplus)

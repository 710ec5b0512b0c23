find_package(tomlplusplus REQUIRED)
polymote_add_layer(effect PUBLIC polymote_base PRIVATE tomlplusplus::tomlplusplus)

find_package(tomlplusplus REQUIRED)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET GLOBAL sleef)
polymote_add_layer(common PUBLIC polymote_sdk fmt::fmt PRIVATE tomlplusplus::tomlplusplus PkgConfig::SLEEF)

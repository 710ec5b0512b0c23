find_package(glm REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET GLOBAL sleef)
polymote_add_layer(common PUBLIC polymote_sdk fmt::fmt glm::glm PRIVATE tomlplusplus::tomlplusplus PkgConfig::SLEEF)

pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET GLOBAL sleef)
polymote_add_layer(kernel PUBLIC polymote_base polymote_sdk PRIVATE PkgConfig::SLEEF)

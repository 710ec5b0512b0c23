pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv>=1.44)
polymote_add_layer(platform PUBLIC polymote_common PRIVATE PkgConfig::LIBUV)

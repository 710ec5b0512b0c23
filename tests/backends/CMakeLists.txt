polymote_add_tests(backends polymote_backends PkgConfig::HIGHWAY)

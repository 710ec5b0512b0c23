find_package(glm REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET GLOBAL sleef)
polymote_add_layer(common PUBLIC polymote_sdk fmt::fmt glm::glm PRIVATE tomlplusplus::tomlplusplus PkgConfig::SLEEF)

# Its CMake target has another name in each major version.
find_path(POLYMOTE_UTFCPP_DIR utf8/checked.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(polymote_common SYSTEM PRIVATE ${POLYMOTE_UTFCPP_DIR})

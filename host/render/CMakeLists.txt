find_package(glm REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
polymote_add_layer(render PUBLIC polymote_scene PRIVATE glm::glm PkgConfig::epoxy PkgConfig::stb)

# Each file of shaders/ becomes a string in shaders.hpp: sprite.vert is shaders::sprite_vert.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(strings "")
foreach(shader IN LISTS shaders)
  cmake_path(GET shader FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${shader} text)
  string(APPEND strings "inline constexpr const char* ${name} = R\"glsl(${text})glsl\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/render/shaders.hpp @ONLY
  CONTENT "#pragma once\nnamespace polymote::render::shaders {\n@strings@}\n")
target_include_directories(polymote_render SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

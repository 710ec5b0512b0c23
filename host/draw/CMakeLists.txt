find_package(glm REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(polymote_renderer SHARED ${sources})
target_link_libraries(polymote_renderer PUBLIC polymote_library
  PRIVATE polymote_api polymote_render glm::glm PkgConfig::epoxy ${CMAKE_DL_LIBS})
target_include_directories(polymote_renderer SYSTEM PRIVATE $<TARGET_PROPERTY:polymote_render,BINARY_DIR>/generated)

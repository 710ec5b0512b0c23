find_package(nlohmann_json REQUIRED)

polymote_add_layer(conformance COLD PUBLIC polymote_runtime polymote_platform)

# The checks use the compiler, so they link the runtime's archive. That keeps them out of the polymote program.
add_executable(polymote_conformance_program main.cpp)
target_link_libraries(polymote_conformance_program PRIVATE polymote_conformance nlohmann_json::nlohmann_json)
# It is mostly library templates that run once.
target_compile_options(polymote_conformance_program PRIVATE -O0)
set_target_properties(polymote_conformance_program PROPERTIES
  OUTPUT_NAME polymote-conformance BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
_polymote_place(polymote_conformance_program RUNTIME ${POLYMOTE_PLUGIN_DIR})
add_dependencies(polymote polymote_conformance_program)
if(POLYMOTE_INSTALL)
  install(TARGETS polymote_conformance_program RUNTIME DESTINATION lib/polymote)
endif()

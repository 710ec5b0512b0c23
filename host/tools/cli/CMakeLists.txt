find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

polymote_add_layer(cli COLD
  PUBLIC polymote_bench polymote_export polymote_viewer PRIVATE nlohmann_json::nlohmann_json)

add_executable(polymote main.cpp)
target_link_libraries(polymote PRIVATE polymote_cli CLI11::CLI11)
target_compile_definitions(polymote PRIVATE POLYMOTE_VERSION="${PROJECT_VERSION}")
# It is mostly library templates that run once, and optimising them triples their build time.
target_compile_options(polymote PRIVATE -O0)

# The program links no plugin, but building it builds them all. They are declared after this folder.
function(polymote_depend_on_plugins)
  get_property(plugins GLOBAL PROPERTY POLYMOTE_PLUGINS)
  if(plugins)
    add_dependencies(polymote ${plugins})
  endif()
endfunction()
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL polymote_depend_on_plugins)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(polymote ${sources})
polymote_unite(polymote)
target_link_libraries(polymote PRIVATE polymote_bench polymote_export polymote_viewer CLI11::CLI11 nlohmann_json::nlohmann_json)

# These two are mostly library templates that run once, and optimising them triples their build time.
set_source_files_properties(main.cpp report/json.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS POLYMOTE_VERSION="${PROJECT_VERSION}")

# The program links no plugin, but building it builds them all. They are declared after this folder.
function(polymote_depend_on_plugins)
  get_property(plugins GLOBAL PROPERTY POLYMOTE_PLUGINS)
  if(plugins)
    add_dependencies(polymote ${plugins})
  endif()
endfunction()
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL polymote_depend_on_plugins)

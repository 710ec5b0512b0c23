add_compile_options(${sanitize_options})

# The readers are compiled again from their few files, so that clang never has to instrument the rest of the host.
set(host ${PROJECT_SOURCE_DIR}/host)
add_library(polymote_fuzzed STATIC
  ${host}/kernel/flow.cpp ${host}/kernel/graph.cpp ${host}/kernel/maths.cpp ${host}/particles/pose.cpp
  ${host}/scene/key_file.cpp ${host}/scene/keyboard.cpp ${host}/scene/names.cpp ${host}/scene/read_scene.cpp
  ${host}/scene/rotation.cpp target.cpp)
target_link_libraries(polymote_fuzzed PUBLIC polymote_effect polymote_sdk PRIVATE PkgConfig::SLEEF)

# fuzz_<name>: a libFuzzer program in the fuzz preset, and elsewhere a test that replays seeds/<name>.
function(polymote_add_fuzz_target name)
  add_executable(fuzz_${name} ${name}.cpp ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE polymote_fuzzed)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  if(POLYMOTE_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.cpp)
    add_test(NAME fuzz.${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  endif()
endfunction()

foreach(name effect graph keys source)
  polymote_add_fuzz_target(${name})
endforeach()

set(plugin ${PROJECT_SOURCE_DIR}/plugins/angelscript)
polymote_add_fuzz_target(literals ${plugin}/literals.cpp ${plugin}/sources.cpp)
target_include_directories(fuzz_literals PRIVATE ${plugin})
target_link_libraries(fuzz_literals PRIVATE polymote_angelscript_runtime)

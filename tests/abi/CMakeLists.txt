# Each public header is compiled alone, twice over, as strict C++20, and the C ones as strict C99 too.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/host/include
  ${PROJECT_SOURCE_DIR}/host/include/*.h ${PROJECT_SOURCE_DIR}/host/include/*.hpp)
add_library(polymote_abi_checks OBJECT layout.c api_layout.c)
foreach(header IN LISTS headers)
  set(extensions cpp)
  if(header MATCHES "\\.h$")
    list(APPEND extensions c)
  endif()
  foreach(extension IN LISTS extensions)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${header}.${extension})
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n#include <${header}>\n")
    target_sources(polymote_abi_checks PRIVATE ${source})
    if(extension STREQUAL c)
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -std=c99)
    endif()
  endforeach()
endforeach()
target_link_libraries(polymote_abi_checks PRIVATE polymote_sdk)
target_compile_options(polymote_abi_checks PRIVATE -Wpedantic -Wundef -Werror)
set_target_properties(polymote_abi_checks PROPERTIES C_EXTENSIONS OFF)

# frozen/ stands for what others have built and will never build again, so it sees its own headers only. Never edit it.
set(folder ${PROJECT_BINARY_DIR}/tests/plugins/frozen)
foreach(name plugin effect)
  add_library(test_frozen_${name} MODULE frozen/${name}.c)
  target_include_directories(test_frozen_${name} PRIVATE frozen)
  set_target_properties(test_frozen_${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder}/${name})
endforeach()

find_package(nlohmann_json REQUIRED)
polymote_add_tests(abi polymote_test_program polymote_library nlohmann_json::nlohmann_json)
add_dependencies(abi_tests polymote_abi_checks test_frozen_plugin test_frozen_effect)
target_compile_definitions(abi_tests PRIVATE
  FROZEN_PLUGIN="$<TARGET_FILE:test_frozen_plugin>"
  FROZEN_EFFECT="$<TARGET_FILE:test_frozen_effect>")

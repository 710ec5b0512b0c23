# The functions that bundle effects with the program.

# Copies files of the current source folder to `folder`, whenever they have changed and `target` is built.
function(polymote_add_copies target folder)
  foreach(file IN LISTS ARGN)
    add_custom_command(OUTPUT ${folder}/${file}
      COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${folder}/${file}
      DEPENDS ${file} VERBATIM)
    list(APPEND copies ${folder}/${file})
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${copies})
endfunction()

# A bundled effect: the target polymote_effect_<name> puts this folder's files where the program looks for them, with
# <name>.so if there is a <name>.cpp.
function(polymote_add_bundled_effect name)
  set(target polymote_effect_${name})
  file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
  list(FILTER files EXCLUDE REGEX "^\\.|^CMakeLists\\.txt$")
  polymote_add_copies(${target} ${POLYMOTE_EFFECT_DIR}/${name} ${files})
  if(${name}.cpp IN_LIST files)
    polymote_add_native_effect(${target}_native NAME ${name} FOLDER ${POLYMOTE_EFFECT_DIR}/${name} SOURCES ${name}.cpp)
    add_dependencies(${target} ${target}_native)
  endif()
  if(POLYMOTE_INSTALL)
    install(FILES ${files} DESTINATION share/polymote/effects/${name})
    if(TARGET ${target}_native)
      install(TARGETS ${target}_native LIBRARY DESTINATION share/polymote/effects/${name})
    endif()
  endif()
  foreach(user polymote polymote_library)
    if(TARGET ${user})
      add_dependencies(${user} ${target})
    endif()
  endforeach()
endfunction()

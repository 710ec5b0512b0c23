# The functions that build language plugins and native effects. This file is installed with the package, and
# Polymote's own plugins are built by it too. Names that start with an underscore are private.

# A language plugin: the target polymote_plugin_<language>, which makes <language>.so and installs it in lib/polymote.
#
#   polymote_add_plugin(<language> [STATIC] SOURCES <source>... [CONFORMANCE <folder>])
#
# The folder holds the scripts for `polymote plugins test`. It goes beside the plugin as <language>.conformance.
# STATIC also makes polymote_plugin_<language>_static, to link into a game. Its entry is pm_plugin_entry_<language>.
function(polymote_add_plugin language)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC" "CONFORMANCE" "SOURCES")
  _polymote_check_arguments("polymote_add_plugin(<language> [STATIC] SOURCES <source>... [CONFORMANCE <folder>])")
  set(target polymote_plugin_${language})
  _polymote_add_module(${target} pm_plugin_entry ${arg_SOURCES})
  # CMake makes room for an install path by ending the build's RPATH with an empty entry, which means the current folder.
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${language} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

  if(arg_STATIC)
    _polymote_add_archive(${target} ${language})
  endif()

  if(DEFINED arg_CONFORMANCE)
    cmake_path(ABSOLUTE_PATH arg_CONFORMANCE NORMALIZE OUTPUT_VARIABLE scripts)
    if(NOT IS_DIRECTORY "${scripts}")
      message(FATAL_ERROR "polymote_add_plugin: CONFORMANCE names ${scripts}, which is not a folder")
    endif()
    _polymote_mirror(${target}_conformance "${scripts}" "$<TARGET_FILE_DIR:${target}>/${language}.conformance")
    add_dependencies(${target} ${target}_conformance)
  endif()

  if(NOT _polymote_skip_install)
    install(TARGETS ${target} LIBRARY DESTINATION lib/polymote)
    if(DEFINED arg_CONFORMANCE)
      install(DIRECTORY "${scripts}/" DESTINATION lib/polymote/${language}.conformance)
    endif()
  endif()
endfunction()

# A native effect: the shared library <folder>/<name>.so, from C or C++ sources.
#
#   polymote_add_native_effect(<target> SOURCES <source>... [NAME <name>] [FOLDER <folder>])
#
# The name defaults to the target's, and the folder to the current build folder.
function(polymote_add_native_effect target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;FOLDER" "SOURCES")
  _polymote_check_arguments("polymote_add_native_effect(<target> SOURCES <source>... [NAME <name>] [FOLDER <folder>])")
  _polymote_add_module(${target} pm_native_effect_entry ${arg_SOURCES})
  if(DEFINED arg_NAME)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME "${arg_NAME}")
  endif()
  if(DEFINED arg_FOLDER)
    _polymote_place(${target} LIBRARY "${arg_FOLDER}")
  endif()
endfunction()

# Checks what the caller's cmake_parse_arguments found.
function(_polymote_check_arguments usage)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 first)
    message(FATAL_ERROR "'${first}' is unexpected. Write ${usage}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    list(GET arg_KEYWORDS_MISSING_VALUES 0 first)
    message(FATAL_ERROR "${first} has no value. Write ${usage}")
  elseif(NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "SOURCES is missing. Write ${usage}")
  endif()
endfunction()

# Builds a LIBRARY or RUNTIME into that very folder. A generator expression keeps CMake from adding the configuration.
function(_polymote_place target kind folder)
  set_property(TARGET ${target} PROPERTY ${kind}_OUTPUT_DIRECTORY "$<1:${folder}>")
  foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER ${configuration} configuration)
    set_property(TARGET ${target} PROPERTY ${kind}_OUTPUT_DIRECTORY_${configuration})
  endforeach()
endfunction()

# The options that keep arithmetic as it is written, whatever flags this folder has been given. Exact precision promises
# the same bits everywhere: a fused multiply-add changes them, and so does fast maths.
function(_polymote_exact_options compile link)
  get_directory_property(flags COMPILE_OPTIONS)
  get_directory_property(link_flags LINK_OPTIONS)
  foreach(configuration "" _${CMAKE_BUILD_TYPE} _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
    string(TOUPPER "${configuration}" configuration)
    list(APPEND flags "${CMAKE_C_FLAGS${configuration}}" "${CMAKE_CXX_FLAGS${configuration}}")
  endforeach()

  set(${compile} -ffp-contract=off PARENT_SCOPE)
  set(${link} "" PARENT_SCOPE)
  if("${flags};${link_flags}" MATCHES "-Ofast|-f(fast|unsafe|associative|reciprocal|finite)-math|-fno-signed-zeros")
    set(undo -fno-fast-math -fno-unsafe-math-optimizations -fno-finite-math-only)
    set(${compile} ${undo} -ffp-contract=off PARENT_SCOPE)
    # Linked with fast maths, a library makes its whole process flush denormals. Only a later -O cancels -Ofast.
    set(${link} ${undo} -O3 PARENT_SCOPE)
  endif()
endfunction()

# A shared object that sees the public headers only, and exports `symbol` only.
function(_polymote_add_module target symbol)
  add_library(${target} MODULE ${ARGN})
  set(exports "${CMAKE_CURRENT_BINARY_DIR}/${target}.exports")
  file(CONFIGURE OUTPUT "${exports}" CONTENT "{ global: ${symbol}; local: *; };\n")
  _polymote_exact_options(compile link)
  target_compile_options(${target} PRIVATE ${compile})
  target_link_options(${target} PRIVATE ${link} "LINKER:--version-script=${exports}")
  target_link_libraries(${target} PRIVATE Polymote::sdk)
  set_target_properties(${target} PROPERTIES PREFIX "" DEBUG_POSTFIX ""
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# <target>_static, from the plugin's own objects and with its libraries. The objects define the entry under a name of
# its own, so that a program can link several plugins, and the shared object gives that name the usual alias.
function(_polymote_add_archive target language)
  string(MAKE_C_IDENTIFIER pm_plugin_entry_${language} entry)
  target_compile_definitions(${target} PRIVATE pm_plugin_entry=${entry})
  target_link_options(${target} PRIVATE "LINKER:--defsym=pm_plugin_entry=${entry}")
  add_library(${target}_static STATIC $<TARGET_OBJECTS:${target}>)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(linker C)
  if(CXX IN_LIST languages)
    set(linker CXX)
  endif()
  set_target_properties(${target}_static PROPERTIES OUTPUT_NAME ${target} LINKER_LANGUAGE ${linker})
  set(libraries "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},LINK_LIBRARIES>>")
  target_link_libraries(${target}_static INTERFACE Polymote::sdk "$<BUILD_INTERFACE:$<LINK_ONLY:${libraries}>>")
endfunction()

# A target that makes `copy` the same as `folder`, whenever a file there has been changed, added or removed.
# It copies before it removes, since the two may be one folder in a build among the sources.
function(_polymote_mirror target folder copy)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*")
  set(base "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}")
  file(CONFIGURE OUTPUT "${base}.list" CONTENT "@files@" @ONLY)
  add_custom_command(OUTPUT "${base}-$<CONFIG>.stamp"
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${folder}" "${copy}.new"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${copy}"
    COMMAND "${CMAKE_COMMAND}" -E rename "${copy}.new" "${copy}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${base}-$<CONFIG>.stamp"
    DEPENDS ${files} "${base}.list" COMMENT "Copying ${folder}" VERBATIM)
  add_custom_target(${target} DEPENDS "${base}-$<CONFIG>.stamp")
endfunction()

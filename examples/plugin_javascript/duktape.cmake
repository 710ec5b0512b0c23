# The target `duktape`, compiled from the source in Debian's duktape-dev. The ready-made library will not do: it cannot
# be interrupted, and its errors skip C++ destructors.

# Copies one of Duktape's files to the build folder, with `old` replaced.
function(copy_duktape_file name copy old new)
  file(READ ${DUKTAPE_SOURCE_DIR}/${name} text)
  string(FIND "${text}" "${old}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "${DUKTAPE_SOURCE_DIR}/${name} lacks '${old}'. This plugin needs Duktape 2.7.")
  endif()
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE ${copy}.new "${text}")
  file(COPY_FILE ${copy}.new ${copy} ONLY_IF_DIFFERENT)
endfunction()

set(folder ${CMAKE_CURRENT_BINARY_DIR}/duktape)
configure_file(${DUKTAPE_SOURCE_DIR}/duktape.h ${folder}/duktape.h COPYONLY)
copy_duktape_file(duk_config.h ${folder}/duk_config.h "/* __OVERRIDE_DEFINES__ */" "#include \"duktape_options.hpp\"")
# Duktape rounds a literal that lies half-way between two doubles, such as 1e23, up. Other languages round it to even.
copy_duktape_file(duktape.c ${folder}/duktape.cpp "val = duk_to_number_m1(lex_ctx->thr);"
  "val = duk_to_number_m1(lex_ctx->thr); \
   if (s2n_radix == 10) val = javascript::read_literal(duk_get_string(lex_ctx->thr, lex_ctx->slot1_idx), val);")

add_library(duktape STATIC ${folder}/duktape.cpp)
target_include_directories(duktape SYSTEM PUBLIC ${folder})
target_include_directories(duktape PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_compile_options(duktape PRIVATE -w -ffp-contract=off)
set_target_properties(duktape PROPERTIES POSITION_INDEPENDENT_CODE ON)

pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
polymote_add_layer(backends PUBLIC polymote_kernel PRIVATE PkgConfig::HIGHWAY PkgConfig::SLEEF)
polymote_embed_glsl(backends glsl/library)

# Each target compiles every operation again. SSE4, AVX2 and plain C++ are enough to cover x86-64.
target_compile_definitions(polymote_backends PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3|HWY_AVX3_DL)")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  pkg_check_modules(XBYAK REQUIRED IMPORTED_TARGET xbyak)
  target_link_libraries(polymote_backends PRIVATE PkgConfig::XBYAK)
else()
  file(GLOB jit_sources x86/*.cpp)
  set_source_files_properties(${jit_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

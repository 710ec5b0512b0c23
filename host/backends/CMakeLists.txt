pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
polymote_add_layer(backends PUBLIC polymote_kernel PRIVATE PkgConfig::HIGHWAY PkgConfig::SLEEF)

# Each target compiles every operation again. SSE4, AVX2 and plain C++ are enough to cover x86-64.
target_compile_definitions(polymote_backends PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3|HWY_AVX3_DL)")

find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL spng libwebpdemux libwebp libexif)
pkg_check_modules(meshes REQUIRED IMPORTED_TARGET GLOBAL tinygltf tinyobjloader)
set(libraries PkgConfig::stb PkgConfig::codecs PkgConfig::meshes TBB::tbb Threads::Threads PkgConfig::HIGHWAY
  PkgConfig::SLEEF ${CMAKE_DL_LIBS})

# The objects are compiled once. Games and the tools get them as libpolymote, and tests of the insides as an archive.
polymote_add_layer(runtime PUBLIC polymote_common PRIVATE ${libraries})
get_target_property(sources polymote_runtime SOURCES)
list(FILTER sources EXCLUDE REGEX "/runtime/api/")
set_property(TARGET polymote_runtime PROPERTY SOURCES ${sources})
# The C functions are kept out of that archive, or a test that links the library too might get the wrong copy of them.
add_subdirectory(api)
add_library(polymote_library SHARED $<TARGET_OBJECTS:polymote_runtime> $<TARGET_OBJECTS:polymote_api>)
target_link_libraries(polymote_library PUBLIC polymote_sdk PRIVATE polymote_common ${libraries})

polymote_embed_glsl(polymote_runtime asset asset/shaders)
polymote_embed_glsl(polymote_runtime codegen codegen/glsl/library)
polymote_embed_glsl(polymote_runtime simulation sim/gpu/shaders)
polymote_embed_glsl(polymote_runtime drawing draw/gpu/shaders)

# Highway includes these files again for each instruction set.
set_source_files_properties(codegen/vector/simd_handlers.cpp sim/neighbours/search.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# In an unoptimised build, a pragma of fmt's breaks the SSE intrinsics that are included after it.
set_source_files_properties(asset/images/stb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  pkg_check_modules(XBYAK REQUIRED IMPORTED_TARGET xbyak)
  target_link_libraries(polymote_runtime PRIVATE PkgConfig::XBYAK)
else()
  file(GLOB_RECURSE jit_sources codegen/jit/*.cpp)
  set_source_files_properties(${jit_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

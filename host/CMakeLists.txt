add_library(polymote_sdk INTERFACE)
add_library(Polymote::sdk ALIAS polymote_sdk)
target_include_directories(polymote_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
# A parent project that has only C knows no feature of C++.
target_compile_features(polymote_sdk INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)

add_subdirectory(common)
add_subdirectory(runtime)
if(POLYMOTE_WITH_RENDERER)
  add_subdirectory(gl)
endif()
if(POLYMOTE_WITH_PROGRAM)
  polymote_add_folders(tools)
endif()

add_library(polymote_sdk INTERFACE)
add_library(Polymote::sdk ALIAS polymote_sdk)
target_include_directories(polymote_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
# A parent project that has only C knows no feature of C++.
target_compile_features(polymote_sdk INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)

# The layers in order. Each may include only those before it.
set(layers base loader kernel backends effect particles scene live api)
if(POLYMOTE_WITH_RENDERER)
  list(APPEND layers render draw)
endif()
if(POLYMOTE_WITH_PROGRAM)
  list(APPEND layers bake viewer conformance bench cli)
endif()
foreach(layer IN LISTS layers)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()

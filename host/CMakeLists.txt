add_library(polymote_sdk INTERFACE)
target_include_directories(polymote_sdk INTERFACE include)

find_package(fmt REQUIRED GLOBAL)

# The layers in order. Each may include only those before it.
foreach(layer base loader kernel backends effect particles scene live render bake viewer cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()

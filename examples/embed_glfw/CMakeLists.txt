cmake_minimum_required(VERSION 3.25)
project(EmbedGlfw LANGUAGES CXX)

find_package(Polymote REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_executable(embed_glfw main.cpp world.cpp)
target_link_libraries(embed_glfw PRIVATE Polymote::renderer glfw glm::glm OpenGL::OpenGL)
configure_file(torch.toml torch.toml COPYONLY)

enable_testing()
add_test(NAME embed_glfw.torch COMMAND embed_glfw torch.toml 20)

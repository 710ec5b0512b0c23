// Polymote in a game that has its own window, world and camera. A cart carries an effect between pillars.
//
//     embed_glfw [EFFECT [FRAMES]]
//
// It closes after FRAMES frames, or on Escape. R reloads the effect's files.
#include <polymote/renderer.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "world.hpp"

namespace {

bool reload_wanted = false;

void on_key(GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
  if (action == GLFW_PRESS && key == GLFW_KEY_R) reload_wanted = true;
  if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, GLFW_TRUE);
}

glm::vec3 cart_at(double time) { return {2.6 * std::sin(0.8 * time), 0, 2.6 * std::cos(0.8 * time)}; }

polymote::Transform on_top_of(glm::vec3 cart) { return {.position = {cart.x, cart.y + 0.6, cart.z}}; }

/// False if anything failed.
bool play(GLFWwindow* window, const char* effect_file, long frames) {
  const World world;

  polymote::Host host(
      {.on_message = [](const polymote::Message& message) { std::fputs(message.report.c_str(), stderr); }});
  polymote::Renderer renderer(host);
  const polymote::EffectId effect = host.load(effect_file);
  if (!effect || !renderer.prepare(effect)) return false;
  const polymote::InstanceId torch = host.play(effect, {.transform = on_top_of(cart_at(0)), .keep = true});
  if (!torch) return false;

  bool all_well = true;
  double last_time = 0;
  glfwSetTime(0);
  for (long frame = 0; frame != frames && glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
    glfwPollEvents();
    if (std::exchange(reload_wanted, false)) host.reload(effect);

    const double time = glfwGetTime();
    const glm::vec3 cart = cart_at(time);
    host.move(torch, on_top_of(cart));
    all_well &= host.advance(time - std::exchange(last_time, time));

    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    if (width == 0 || height == 0) continue;
    glViewport(0, 0, width, height);
    const glm::vec3 eye(8 * std::sin(-0.1 * time), 3, 8 * std::cos(-0.1 * time));
    const glm::mat4 view = glm::lookAt(eye, glm::vec3(0, 1, 0), glm::vec3(0, 1, 0));
    const glm::mat4 projection =
        glm::perspective(0.8F, static_cast<float>(width) / static_cast<float>(height), 0.1F, 100.0F);

    // The solid world comes first, so that its depth can hide particles.
    world.draw(projection * view, cart);
    all_well &= renderer.draw(glm::value_ptr(view), glm::value_ptr(projection));
    glfwSwapBuffers(window);
  }
  return all_well && glGetError() == GL_NO_ERROR;
}

}  // namespace

int main(int argc, char** argv) {
  glfwSetErrorCallback([](int /*code*/, const char* why) { std::fprintf(stderr, "error: %s\n", why); });
  if (glfwInit() == GLFW_FALSE) return EXIT_FAILURE;
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* const window = glfwCreateWindow(960, 540, "Polymote in a game", nullptr, nullptr);
  bool all_well = window != nullptr;
  if (all_well) {
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glfwSetKeyCallback(window, on_key);
    all_well = play(window, argc > 1 ? argv[1] : "torch.toml", argc > 2 ? std::atol(argv[2]) : -1);
  }
  glfwTerminate();
  return all_well ? EXIT_SUCCESS : EXIT_FAILURE;
}

// An OpenGL context that needs no display.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tools/client/client.hpp"

namespace polymote::render {

/// An initialised EGLDisplay: a GPU's if there is one, or else the software driver's. Throws Error.
void* open_headless_display();

/// OpenGL 4.3 core, or failing that 3.3, on that display. It is current on this thread for as long as it lives.
class HeadlessContext {
 public:
  /// Throws Error.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  void* display_;
  void* context_ = nullptr;
};

/// Lets a client use the gpu tier. It must outlive the client.
struct GpuOffer {
  Client& to(Client& client);

  std::function<void()> make_current;  // supplies a context when an emitter first wants one, or throws Error
  std::string failure;
};

/// One that is made only if something needs it.
class LazyContext {
 public:
  /// Throws Error.
  void require() {
    if (!context_) context_.emplace();
  }
  /// Lets the client use this context for the gpu tier. It must outlive the client.
  Client& offered_to(Client& client) { return offer_.to(client); }

 private:
  std::optional<HeadlessContext> context_;
  GpuOffer offer_{[this] { require(); }};
};

}  // namespace polymote::render

#include "gl/context_identity.hpp"

#include <dlfcn.h>
#include <epoxy/gl.h>
#include <fmt/core.h>

#include <array>
#include <atomic>
#include <utility>

namespace polymote::render {
namespace {

std::atomic<uint64_t> marks_made = 0;

}  // namespace

ContextIdentity::ContextIdentity()
    : mark_(glCreateShader(GL_VERTEX_SHADER)), text_(fmt::format("// Polymote's renderer {}", ++marks_made)) {
  find_handle();
  const char* const source = text_.c_str();
  glShaderSource(mark_, 1, &source, nullptr);
}

ContextIdentity::~ContextIdentity() {
  if (is_current()) glDeleteShader(mark_);
}

bool ContextIdentity::is_current() const {
  if (ask_ != nullptr ? ask_() != handle_ : epoxy_gl_version() == 0) return false;
  std::array<char, 64> source{};
  if (glIsShader(mark_) == GL_TRUE) glGetShaderSource(mark_, source.size(), nullptr, source.data());
  return source.data() == text_;
}

// A library that answers is never closed, so that it can still be asked after the game has shut its window.
void ContextIdentity::find_handle() {
  for (const auto& [file, function] :
       {std::pair("libGLX.so.0", "glXGetCurrentContext"), std::pair("libEGL.so.1", "eglGetCurrentContext")}) {
    void* const library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    const auto ask = reinterpret_cast<decltype(ask_)>(dlsym(library, function));
    handle_ = ask != nullptr ? ask() : nullptr;
    if (handle_ != nullptr) {
      ask_ = ask;
      return;
    }
    dlclose(library);
  }
}

}  // namespace polymote::render

// Compiles each GLSL program once, for all of a renderer's passes and across reloads.
#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gl/base/objects.hpp"

namespace polymote::gl {

using SharedProgram = std::shared_ptr<const Program>;

/// A program is shared, so whoever uses one sets all its uniforms.
class ProgramCache {
 public:
  using Pieces = std::initializer_list<const char*>;

  explicit ProgramCache(const Context* context = nullptr) : context_(context) {}

  /// Each stage is its pieces of GLSL 3.30, joined. `users` is more of the fragment stage, which is compiled on its
  /// own. It throws as Program does.
  SharedProgram get(Pieces vertex, Pieces fragment, Pieces users = {});

 private:
  const Context* context_;
  std::map<std::string, std::weak_ptr<const Program>> programs_;  // by their source
  std::vector<SharedProgram> kept_;  // those without a user's code, of which there are only so many
};

}  // namespace polymote::gl

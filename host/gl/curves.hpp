// The curves over life of a brush's looks, sampled into one texture.
#pragma once

#include <vector>

#include "gl/gl.hpp"
#include "runtime/asset/look.hpp"

namespace polymote::render {

/// A look has two rows: its colour and alpha, and then its size. Those without curves share the first two.
class Curves {
 public:
  Curves();

  static bool used_by(const Look& look);

  /// Returns the look's first row.
  size_t add(const Look& look);

  /// Makes the texture, once all the looks are added. Throws Error.
  void upload();
  const gl::Object& texture() const { return texture_; }

 private:
  void sample(const Look& look);

  std::vector<glm::vec4> samples_;
  gl::Object texture_ = gl::make_texture();
};

}  // namespace polymote::render

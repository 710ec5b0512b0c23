// A frame's boxes, as the instances that box.vert and shadow.vert draw.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "gl/base/objects.hpp"
#include "tools/preview/frame_desc.hpp"

namespace polymote::render {

class Boxes {
 public:
  Boxes();

  void load(std::span<const BoxInstance> boxes);
  bool empty() const { return instances_.empty(); }

  // These use the program in use.
  void draw() const;
  /// The darkest wins, so shadows that overlap are no deeper than one.
  void draw_shadows() const;

 private:
  /// Centre, half size, rotation and colour.
  using Attributes = std::array<glm::vec4, 4>;

  std::vector<Attributes> instances_;
  gl::Object buffer_{gl::Kind::buffer};
  gl::Object vertex_array_{gl::Kind::vertex_array};
};

}  // namespace polymote::render

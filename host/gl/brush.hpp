// A program, with the textures and tables by which it draws the sprites of several looks in one call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gl/curves.hpp"
#include "gl/material.hpp"
#include "gl/programs.hpp"

namespace polymote::render {

/// The texture units of sprite.vert. Those below are a brush's images.
namespace unit {
enum : uint8_t { records = 8, order, curves };
}

/// Its program has only the features that its looks use, since a software rasteriser runs every branch of a shader.
class Brush {
 public:
  static constexpr size_t max_looks = unit::records;

  /// There can be only one `shader`, since two could use the same names.
  bool has_room_for(const Look& look) const;

  /// Returns the look's slot.
  uint32_t add(const Look& look, const Material& material);

  /// Once all the looks are added. Throws Error.
  void compile(Programs& programs);
  const SharedProgram& program() const { return program_; }

  /// Makes it the program in use. `params` are those of the instance whose look has the shader, if one is to be drawn.
  const gl::Program& use(std::span<const double> params);

 private:
  /// The uniform arrays of sprite.vert, by slot.
  struct Tables {
    std::vector<glm::vec4> blends;  // 1 if it covers, 1 if its alpha is straight, 1 if it has the shader; its image
    std::vector<glm::vec4> shapes;  // align, stretch, soft, and the first row of its curves
    std::vector<glm::vec4> grids;   // columns, rows, frames, and 1 if they are blended
    std::vector<glm::vec4> paces;   // frames a second, and frames a life
    std::vector<glm::vec4> texels;  // a cell's width and height; the last mipmap level that keeps cells apart, and the
                                    // last that may be used
  };

  struct Features {
    bool curves = false;
    bool flipbook = false;
    bool cross_fade = false;
    bool velocity = false;
    bool flat = false;
    bool soft = false;
  };

  void add_flipbook(const Flipbook& book, const gl::Object& texture);
  std::string switches() const;

  Tables tables_;
  Features features_;
  Curves curves_;
  std::vector<SharedTexture> images_;
  std::optional<UserShader> shader_;
  std::vector<float> param_values_;
  SharedProgram program_;
};

}  // namespace polymote::render

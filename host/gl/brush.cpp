#include "gl/brush.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "render/shaders.hpp"

namespace polymote::render {
namespace {

static_assert(static_cast<int>(Align::velocity) == 1 && static_cast<int>(Align::flat) == 2, "as in sprite.vert");

/// The last mipmap level at which each of these cells is still a whole number of texels, or -1.
int last_whole_level(uint32_t texels, uint32_t cells) {
  if (cells == 1) return std::numeric_limits<uint32_t>::digits;
  return texels % cells == 0 ? std::countr_zero(texels / cells) : -1;
}

}  // namespace

bool Brush::has_room_for(const Look& look) const {
  return tables_.blends.size() < max_looks && (look.shader.empty() || !shader_);
}

uint32_t Brush::add(const Look& look, const Material& material) {
  const auto image = static_cast<size_t>(std::find(images_.begin(), images_.end(), material.texture) - images_.begin());
  if (image == images_.size()) images_.push_back(material.texture);
  if (material.shader) shader_ = material.shader;

  tables_.blends.emplace_back(look.blend != Blend::additive, look.blend != Blend::premultiplied, !look.shader.empty(),
                              image);
  tables_.shapes.emplace_back(static_cast<int>(look.align), look.stretch, look.soft, curves_.add(look));
  add_flipbook(look.flipbook.value_or(Flipbook{}), *material.texture);

  features_.curves |= Curves::used_by(look);
  features_.velocity |= look.align == Align::velocity;
  features_.flat |= look.align == Align::flat;
  features_.soft |= look.soft > 0;
  return static_cast<uint32_t>(tables_.blends.size() - 1);
}

void Brush::add_flipbook(const Flipbook& book, const gl::Object& texture) {
  features_.flipbook |= book.columns * book.rows > 1;
  features_.cross_fade |= book.blend;
  tables_.grids.emplace_back(book.columns, book.rows, book.frames, book.blend);
  // A blended one ends on its last frame, and not on the way back to its first.
  const uint32_t frames_a_life = book.blend ? book.frames - 1 : book.frames;
  tables_.paces.emplace_back(book.rate, book.over_life ? frames_a_life : 0, 0, 0);

  glm::ivec2 size{};
  gl::bind_texture(0, texture);
  glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &size.x);
  glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &size.y);
  const glm::vec2 cell = glm::vec2(size) / glm::vec2(book.columns, book.rows);
  const int whole = std::min(last_whole_level(size.x, book.columns), last_whole_level(size.y, book.rows));
  // Past that level a margin is lost at each edge, so a cell must keep enough texels to spare it.
  constexpr float fewest_texels = 10;
  const auto roomy = static_cast<int>(std::log2(std::min(cell.x, cell.y) / fewest_texels));
  tables_.texels.emplace_back(cell, whole, std::max({whole, roomy, 0}));
}

std::string Brush::switches() const {
  std::string fetches;
  for (size_t image = 0; image < images_.size(); ++image) fetches += fmt::format(" PM_FETCH({})", image);
  return fmt::format(
      "#define PM_LOOKS {}\n#define PM_IMAGES {}\n#define PM_EACH_IMAGE{}\n#define PM_CURVES {:d}\n"
      "#define PM_FLIPBOOK {:d}\n#define PM_CROSS_FADE {:d}\n#define PM_VELOCITY {:d}\n#define PM_FLAT {:d}\n"
      "#define PM_SOFT {:d}\n#define PM_SHADER {:d}\n",
      tables_.blends.size(), images_.size(), fetches, features_.curves, features_.flipbook, features_.cross_fade,
      features_.velocity, features_.flat, features_.soft, shader_.has_value());
}

void Brush::compile(Programs& programs) {
  curves_.upload();
  const std::string defined = switches();
  const std::initializer_list<const char*> vertex{defined.c_str(), "#define PM_PASSED out\n", shaders::viewpoint_glsl,
                                                  shaders::sprite_glsl, shaders::sprite_vert};
  const std::initializer_list<const char*> fragment{defined.c_str(),    "#define PM_PASSED in\n", shaders::sprite_glsl,
                                                    shaders::soft_glsl, shaders::particle_glsl,   shaders::sprite_frag};
  if (!shader_) {
    program_ = programs.of(vertex, fragment);
    return;
  }
  try {
    const std::initializer_list<const char*> guest{shaders::particle_glsl, shader_->source().c_str()};
    program_ = programs.of(vertex, fragment, guest);
  } catch (const gl::GuestError& error) {
    throw shader_->error_from(error.what());
  }
}

const gl::Program& Brush::use(std::span<const double> params) {
  const gl::Program& program = *program_;
  program.use();
  program.set("pm_records", unit::records);
  program.set("pm_order", unit::order);
  program.set("pm_curves", unit::curves);
  gl::bind_texture(unit::curves, curves_.texture());
  constexpr std::array<int, max_looks> image_units{0, 1, 2, 3, 4, 5, 6, 7};
  program.set("pm_images", std::span(image_units).first(images_.size()));
  for (unsigned image = 0; image < images_.size(); ++image) gl::bind_texture(image, *images_[image]);

  program.set("pm_blends", tables_.blends);
  program.set("pm_shapes", tables_.shapes);
  program.set("pm_grids", tables_.grids);
  program.set("pm_paces", tables_.paces);
  program.set("pm_sheets", tables_.texels);
  if (shader_ && !params.empty()) {
    param_values_.clear();
    for (const size_t index : shader_->params_used()) param_values_.push_back(static_cast<float>(params[index]));
    program.set("pm_params", param_values_);
  }
  return program;
}

}  // namespace polymote::render

#include "gl/curves.hpp"

namespace polymote::render {
namespace {

/// A curve's corners are exact wherever they lie on a thousandth of a life.
constexpr size_t intervals = 1000;
constexpr size_t curve_samples = intervals + 1;

}  // namespace

Curves::Curves() { sample({}); }

bool Curves::used_by(const Look& look) {
  return !look.size_over_life.points.empty() || !look.color_over_life.points.empty() ||
         !look.alpha_over_life.points.empty();
}

size_t Curves::add(const Look& look) {
  if (!used_by(look)) return 0;
  const size_t row = samples_.size() / curve_samples;
  sample(look);
  return row;
}

void Curves::sample(const Look& look) {
  const size_t first = samples_.size();
  samples_.resize(first + 2 * curve_samples);
  for (size_t column = 0; column < curve_samples; ++column) {
    const double progress = static_cast<double>(column) / intervals;
    const auto [red, green, blue, alpha] = look.color_over_life.at(progress);
    samples_[first + column] = glm::vec4(red, green, blue, alpha * look.alpha_over_life.at(progress)[0]);
    samples_[first + curve_samples + column] = glm::vec4(static_cast<float>(look.size_over_life.at(progress)[0]));
  }
}

void Curves::upload() {
  gl::bind_texture(0, texture_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, curve_samples, static_cast<GLsizei>(samples_.size() / curve_samples), 0,
               GL_RGBA, GL_FLOAT, samples_.data());
  gl::require_image(curve_samples, "loading the curves over life");
  samples_ = {};
}

}  // namespace polymote::render

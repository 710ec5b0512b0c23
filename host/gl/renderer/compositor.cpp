#include "gl/renderer/compositor.hpp"

#include <algorithm>

#include "gl/renderer/state_guard.hpp"

namespace polymote::renderer {
namespace {

/// If more commands than this read the scene's colour, some share the copy of an earlier one.
constexpr size_t max_color_copies = 8;

bool distorts(const Step& step) { return step.material().blend == PM_BLEND_DISTORT; }

/// Calls `visit` for each run of steps that have the same key.
template <class Key, class Visit>
void for_each_run(std::span<const Step> steps, Key key, Visit visit) {
  for (auto first = steps.begin(); first != steps.end();) {
    const auto end = std::find_if(first, steps.end(), [&](const Step& step) { return key(step) != key(*first); });
    visit(std::span(first, end));
    first = end;
  }
}

}  // namespace

void Compositor::draw(std::span<const Step> steps) {
  color_readers_ = std::ranges::count_if(steps, [](const Step& step) { return step.pipeline->reads_color; });
  pass_.begin(lists_.list);
  for_each_run(
      steps, [](const Step& step) { return step.material().srgb; },
      [&](std::span<const Step> run) { draw_in_one_space(run); });
}

Canvas::Kind Compositor::canvas_for(std::span<const Step> steps) const {
  if (steps[0].material().srgb) {
    const bool holds_srgb = target_.encodes || (!target_.linear && !target_.floats);
    return holds_srgb ? Canvas::Kind::game : Canvas::Kind::srgb_layer;
  }
  if (target_.linear) return Canvas::Kind::game;
  const auto needs_picture = [](const Step& step) {
    return step.material().blend >= PM_BLEND_MULTIPLY || step.pipeline->reads_color;
  };
  return std::ranges::any_of(steps, needs_picture) ? Canvas::Kind::light_layer : Canvas::Kind::empty_layer;
}

void Compositor::draw_in_one_space(std::span<const Step> steps) {
  const bool encodes = target_.encodes && target_.linear && !steps[0].material().srgb;
  StateGuard guard;
  guard.enable(GL_FRAMEBUFFER_SRGB, encodes);
  const Canvas::Kind kind = canvas_for(steps);
  canvas_ = kind != Canvas::Kind::game ? layer_.begin(target_, kind, steps[0].is_opaque())
                                       : Canvas{kind, target_.framebuffer, target_.color_buffer,
                                                encodes ? GL_SRGB8_ALPHA8 : target_.format.color, target_.floats};
  has_color_ = false;
  const auto others = std::ranges::find_if_not(steps, &Step::is_opaque);
  if (others != steps.begin()) draw_opaque({steps.begin(), others});
  for_each_run({others, steps.end()}, distorts, [&](std::span<const Step> run) {
    if (distorts(run[0])) return draw_distortion(run);
    for (const Step& step : run) draw_blended(step);
  });
  if (kind != Canvas::Kind::game) layer_.composite(target_, canvas_);
}

// A mirror image is faint, so its depths are written first, and only its nearest surface is then blended.
void Compositor::draw_opaque(std::span<const Step> steps) {
  glDepthMask(GL_TRUE);
  set_blend_factors(capabilities_, {GL_ZERO, GL_ONE, GL_ZERO, GL_ONE});
  for (const Step& step : steps) {
    if (step.list != &lists_.reflection) break;
    copy_what_it_reads(step);
    pass_.draw(lists_, *step.list, *step.command, view_, target_);
  }
  for (const Step& step : steps) draw_blended(step);
  glDepthMask(GL_FALSE);
  has_depth_ = false;
  if (canvas_.kind != Canvas::Kind::game) OffscreenLayer::return_depth(target_, canvas_);
}

// Their offsets add up, so any number of them need one copy of the picture.
void Compositor::draw_distortion(std::span<const Step> steps) {
  for (const Step& step : steps) copy_what_it_reads(step);
  layer_.begin_offsets(target_);
  set_blend_factors(capabilities_, {GL_ONE, GL_ONE, GL_ONE, GL_ONE});
  set_blend_equations(capabilities_.has_indexed_blending, GL_FUNC_ADD, GL_MAX);
  for (const Step& step : steps) pass_.draw(lists_, *step.list, *step.command, view_, target_);
  layer_.distort(target_, canvas_);
}

void Compositor::draw_blended(const Step& step) {
  copy_what_it_reads(step);
  const uint32_t blend = step.material().blend;
  switch (blend) {
    case PM_BLEND_MULTIPLY: set_blend(GL_ZERO, GL_ONE_MINUS_SRC_COLOR); break;
    case PM_BLEND_SCREEN: set_blend(GL_ONE, GL_ONE_MINUS_SRC_COLOR); break;
    case PM_BLEND_SUBTRACT: set_blend(GL_ONE, GL_ONE, GL_FUNC_REVERSE_SUBTRACT); break;
    default: set_blend(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  }
  pass_.draw(lists_, *step.list, *step.command, view_, target_);
  if (blend != PM_BLEND_SUBTRACT || !canvas_.floats) return;
  // Floats go below zero, and would then swallow the light of whatever is drawn later.
  set_blend(GL_ONE, GL_ONE, GL_MAX);
  pass_.draw(lists_, *step.list, *step.command, view_, target_, true);
}

void Compositor::copy_what_it_reads(const Step& step) {
  if (step.pipeline->reads_depth && !std::exchange(has_depth_, true))
    gl::bind_texture(unit::scene_depth, layer_.copy_depth(target_, canvas_));
  if (!step.pipeline->reads_color) return;
  const bool is_due = readers_drawn_++ * max_color_copies % color_readers_ < max_color_copies;
  if (!std::exchange(has_color_, true) || is_due)
    gl::bind_texture(unit::scene_color, layer_.copy_color(target_, canvas_));
}

/// For red, green and blue. Alpha always covers.
void Compositor::set_blend(GLint source, GLint destination, GLint equation) const {
  set_blend_factors(capabilities_, {source, destination, GL_ONE, GL_ONE_MINUS_SRC_ALPHA});
  set_blend_equations(capabilities_.has_indexed_blending, equation, GL_FUNC_ADD);
}

}  // namespace polymote::renderer

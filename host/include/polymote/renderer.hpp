// renderer.h for C++20, whose comments say what each call does. No call throws.
//
//     polymote::Renderer renderer(host);
//     renderer.draw(view, projection);  // each frame, after the solid world
#pragma once

#include <polymote/renderer.h>
#include <polymote/polymote.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace polymote {

struct Light {
  using Color = std::array<float, 3>;

  static pm_light ambient(Color color) { return {PM_LIGHT_AMBIENT, {color[0], color[1], color[2]}, {}, {}, 0}; }
  static pm_light directional(Color color, Vec3 direction) {
    return {PM_LIGHT_DIRECTIONAL, {color[0], color[1], color[2]}, {direction.x, direction.y, direction.z}, {}, 0};
  }
  static pm_light point(Color color, Vec3 position, double radius = 0.1) {
    return {PM_LIGHT_POINT, {color[0], color[1], color[2]}, {}, {position.x, position.y, position.z}, radius};
  }
};

struct DrawOptions {
  enum class Colors : uint8_t { automatic, linear, display };

  /// Only these are drawn. Without it, all are.
  std::optional<std::span<const InstanceId>> instances{};
  Colors colors = Colors::automatic;
  bool reversed_depth = false;
  /// The point of the world that is (0, 0, 0) to the view matrix. Without it, that is the world's origin.
  std::optional<Vec3> origin{};
  /// For particles that are `lit`. With none, they have a default daylight.
  std::span<const pm_light> lights{};
};

class Renderer {
 public:
  explicit Renderer(Host& host) noexcept : renderer_(pm_create_renderer(host.get()), pm_destroy_renderer) {}
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  pm_renderer* get() const { return renderer_.get(); }

  bool prepare(EffectId effect, const DrawOptions& options = {}) {
    const pm_render_desc desc = to_c(nullptr, nullptr, options);
    return pm_renderer_prepare(get(), effect.id(), &desc);
  }

  bool draw(const float* view, const float* projection, const DrawOptions& options = {}) {
    const pm_render_desc desc = to_c(view, projection, options);
    return pm_renderer_draw(get(), &desc);
  }

  void context_lost() { pm_renderer_context_lost(get()); }

 private:
  pm_render_desc to_c(const float* view, const float* projection, const DrawOptions& options) {
    ids_.clear();
    for (const InstanceId instance : options.instances.value_or(std::span<const InstanceId>()))
      ids_.push_back(instance.id());
    ids_.push_back(0);  // so that an empty list is not a null pointer
    if (options.origin) origin_ = {options.origin->x, options.origin->y, options.origin->z};
    return {sizeof(pm_render_desc),
            view,
            projection,
            options.instances ? ids_.data() : nullptr,
            ids_.size() - 1,
            static_cast<uint32_t>(options.colors),
            options.reversed_depth,
            options.origin ? &origin_ : nullptr,
            options.lights.empty() ? nullptr : options.lights.data(),
            options.lights.size()};
  }

  std::unique_ptr<pm_renderer, decltype(&pm_destroy_renderer)> renderer_;
  std::vector<pm_instance_id> ids_;
  pm_vec3 origin_{};
};

}  // namespace polymote

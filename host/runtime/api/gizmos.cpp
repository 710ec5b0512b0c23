// The function of draft/editing.h that lists what an effect file places in space.
#include <polymote/draft/editing.h>

#include <bit>

#include "runtime/api/host.hpp"

namespace polymote::api {
namespace {

/// A mesh's box is that of about this many of its vertices, since an editor asks in every frame.
constexpr size_t sampled_vertices = 4096;

pm_gizmo gizmo_in(const Similarity& frame, uint32_t kind, const std::string& name, size_t index, const char* type) {
  return {.kind = kind,
          .name = name.c_str(),
          .index = index,
          .type = type,
          .transform = std::bit_cast<pm_transform>(frame.pose),
          .scale = frame.scale,
          .mirror = frame.mirrored};
}

pm_gizmo_key& add_gizmo_key(pm_gizmo& gizmo, const char* name, std::span<const double> numbers) {
  pm_gizmo_key& key = gizmo.keys[gizmo.key_count++] = {name, numbers.size(), {}, {-1, -1, -1}};
  std::ranges::copy(numbers, key.numbers);
  return key;
}

pm_gizmo_key& add_gizmo_key(pm_gizmo& gizmo, const char* name, double number) {
  return add_gizmo_key(gizmo, name, std::span(&number, 1));
}

void measure_mesh(pm_gizmo& gizmo, const Data& mesh) {
  Vector low{endless, endless, endless};
  Vector high = low * -1.0;
  for (size_t vertex = 0; vertex < mesh.item_count(); vertex += 1 + mesh.item_count() / sampled_vertices) {
    for (size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min<double>(low[axis], mesh.channels[axis]->at<float>(static_cast<uint32_t>(vertex)));
      high[axis] = std::max<double>(high[axis], mesh.channels[axis]->at<float>(static_cast<uint32_t>(vertex)));
    }
  }
  gizmo.bounds = {std::bit_cast<pm_vec3>(low), std::bit_cast<pm_vec3>(high)};
}

void sample_heights(pm_gizmo& gizmo, const Data& image) {
  constexpr size_t last = PM_GIZMO_HEIGHTS_A_SIDE - 1;
  for (size_t z = 0; z <= last; ++z) {
    for (size_t x = 0; x <= last; ++x) {
      const size_t pixel = z * (image.size[1] - 1) / last * image.size[0] + x * (image.size[0] - 1) / last;
      gizmo.heights[z][x] = image.channels[0]->at<float>(static_cast<uint32_t>(pixel));
    }
  }
}

/// The gizmos of one emitter of an instance.
class EmitterGizmos {
 public:
  EmitterGizmos(const Instance& instance, size_t emitter)
      : instance_(instance), state_(instance.emitter(emitter, Readback::none)), emitter_(state_.description) {}

  pm_gizmo of_shape() const {
    using enum Shape::Type;
    constexpr std::array types{"point", "sphere", "box", "disc", "ring", "line", "mesh", "image"};
    const Shape& shape = emitter_.shape;
    pm_gizmo gizmo =
        gizmo_in(instance_.placement(), PM_GIZMO_EMITTER, emitter_.name, 0, types.at(static_cast<size_t>(shape.type)));
    pm_gizmo_key& position = add_gizmo_key(gizmo, "position", emitter_.position);
    follow(position, BoundKey::position);
    if (!emitter_.script.empty())
      gizmo.offset = std::bit_cast<pm_vec3>(state_.position - std::to_array(position.numbers));
    if (shape.type == sphere || shape.type == disc || shape.type == ring)
      follow(add_gizmo_key(gizmo, "radius", shape.radius), BoundKey::shape_radius);
    if (shape.type == ring) follow(add_gizmo_key(gizmo, "width", shape.width), BoundKey::shape_width);
    if (shape.type == box || shape.type == image)
      follow(add_gizmo_key(gizmo, "size", std::span(shape.size).first(shape.type == box ? 3 : 2)),
             BoundKey::shape_size);
    if (shape.type == line) {
      follow(add_gizmo_key(gizmo, "from", shape.from), BoundKey::shape_from);
      follow(add_gizmo_key(gizmo, "to", shape.to), BoundKey::shape_to);
    }
    if (shape.type == mesh) measure_mesh(gizmo, data(shape.data));
    return gizmo;
  }

  pm_gizmo of_attractor(size_t index) const {
    constexpr std::array types{"point", "vortex", "turbulence"};
    const Attractor& attractor = emitter_.attractors[index];
    pm_gizmo gizmo =
        gizmo_in(frame(), PM_GIZMO_ATTRACTOR, emitter_.name, index, types.at(static_cast<size_t>(attractor.type)));
    follow(add_gizmo_key(gizmo, "position", attractor.position), BoundKey::attractor_position, index);
    if (attractor.type == Attractor::Type::turbulence) {
      add_gizmo_key(gizmo, "scale", attractor.scale);
    } else {
      follow(add_gizmo_key(gizmo, "radius", attractor.radius), BoundKey::attractor_radius, index);
    }
    if (attractor.type == Attractor::Type::vortex) add_gizmo_key(gizmo, "axis", attractor.axis);
    return gizmo;
  }

  pm_gizmo of_collider(size_t index) const {
    constexpr std::array types{"plane", "sphere", "box", "heightfield", "mesh"};
    const Collider& collider = emitter_.colliders[index];
    pm_gizmo gizmo =
        gizmo_in(frame(), PM_GIZMO_COLLIDER, emitter_.name, index, types.at(static_cast<size_t>(collider.type)));
    add_gizmo_key(gizmo, "position", collider.position);
    switch (collider.type) {
      case Collider::Type::plane: add_gizmo_key(gizmo, "normal", collider.normal); break;
      case Collider::Type::sphere: add_gizmo_key(gizmo, "radius", collider.radius); break;
      case Collider::Type::heightfield: sample_heights(gizmo, data(collider.data)); [[fallthrough]];
      case Collider::Type::box: add_gizmo_key(gizmo, "size", collider.size); break;
      case Collider::Type::mesh: measure_mesh(gizmo, data(collider.data)); break;
    }
    return gizmo;
  }

 private:
  /// Of its attractors and colliders.
  Similarity frame() const {
    const Similarity placement = instance_.placement();
    return emitter_.space == Space::local ? placement.frame_to_outer(Pose{state_.position}) : placement;
  }

  const Data& data(size_t entry) const { return instance_.description().data[entry].value; }

  /// `item` is the place in a list of the table that has the key.
  void follow(pm_gizmo_key& key, BoundKey bound, size_t item = 0) const {
    for (size_t part = 0; part < key.count; ++part) {
      const Binding* const binding = emitter_.bindings.find(bound, item * key.count + part);
      if (binding == nullptr) continue;
      key.numbers[part] = binding->value(instance_.params());
      key.params[part] = static_cast<int32_t>(binding->param);
    }
  }

  const Instance& instance_;
  EmitterState state_;
  const EmitterDescription& emitter_;
};

pm_gizmo gizmo_of_param(const Instance& instance, const TypedParam& param) {
  pm_gizmo gizmo = gizmo_in(instance.placement(), PM_GIZMO_PARAM, param.name, 0, "");
  pm_gizmo_key& key = add_gizmo_key(gizmo, "position", instance.params().subspan(param.first, 3));
  for (size_t part = 0; part < 3; ++part) key.params[part] = static_cast<int32_t>(param.first + part);
  return gizmo;
}

size_t list_gizmos(const Instance& instance, std::span<pm_gizmo> gizmos) {
  size_t count = 0;
  const auto add = [&](const pm_gizmo& gizmo) {
    if (count < gizmos.size()) (gizmos[count++] = gizmo).flat = instance.description().in_pixels;
  };
  for (const TypedParam& param : instance.description().typed_params) {
    if (param.kind == ParamKind::vector) add(gizmo_of_param(instance, param));
  }
  for (size_t emitter = 0; emitter < instance.emitter_count() && count < gizmos.size(); ++emitter) {
    const EmitterDescription& described = instance.description().emitters[emitter];
    const EmitterGizmos own(instance, emitter);
    add(own.of_shape());
    for (size_t index = 0; index < described.attractors.size(); ++index) add(own.of_attractor(index));
    for (size_t index = 0; index < described.colliders.size(); ++index) add(own.of_collider(index));
  }
  return count;
}

}  // namespace
}  // namespace polymote::api

size_t pm_tool_gizmos(pm_host* host, pm_instance_id instance, pm_gizmo* gizmos, size_t room) {
  return polymote::api::result_of(host, [&] {
    return polymote::api::list_gizmos(host->playing(instance).newest(), {gizmos, room});
  });
}

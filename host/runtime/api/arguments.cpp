#include "runtime/api/arguments.hpp"

#include <fmt/core.h>

#include <cmath>

#include "common/text/names.hpp"

namespace polymote::api {
namespace {

template <class Named>
size_t index_in(const EffectDescription& effect, const std::vector<Named>& all, const char* name,
                std::string_view role) {
  if (const auto index = index_named(all, read_string(name, "a name"))) return *index;
  throw ApiError(PM_ERROR_UNKNOWN_NAME, fmt::format("'{}' has {}", effect.file.string(), none_named(all, name, role)));
}

}  // namespace

void refuse_argument(std::string why) { throw ApiError(PM_ERROR_BAD_ARGUMENT, std::move(why)); }

std::string_view read_string(const char* text, std::string_view role) {
  if (text == nullptr) refuse_argument(fmt::format("{} is NULL", role));
  return text;
}

Pose read_pose(const pm_transform* transform, bool is_unit) {
  if (transform == nullptr) refuse_argument("the transform is NULL");
  const Vector position = to_vector(transform->position);
  if (!std::ranges::all_of(position, [](double value) { return std::isfinite(static_cast<float>(value)); })) {
    refuse_argument("the position is not finite as a float");
  }
  const auto& [x, y, z, w] = transform->rotation;
  if (x == 0 && y == 0 && z == 0 && w == 0) return {position};
  const double length = is_unit ? 1 : std::sqrt(x * x + y * y + z * z + w * w);
  if (!std::isnormal(length)) refuse_argument("the rotation is zero or not finite; no rotation is {0, 0, 0, 1}");
  return {position, {x / length, y / length, z / length, w / length}};
}

std::optional<Tier> read_tier(uint32_t tier) {
  if (tier > PM_TIER_GPU) refuse_argument(fmt::format("{} is not a tier that can be asked for", tier));
  return tier == PM_TIER_DEFAULT ? std::nullopt : std::optional(to_tier(tier));
}

size_t emitter_named(const EffectDescription& effect, const char* name) {
  return index_in(effect, effect.emitters, name, "emitter");
}

std::pair<size_t, double> read_param(const EffectDescription& effect, const char* name, double value) {
  const size_t index = index_in(effect, effect.params, name, "param");
  if (!std::isfinite(value)) refuse_argument(fmt::format("the param '{}' cannot be {}", name, value));
  return {index, std::clamp(value, effect.params[index].min, effect.params[index].max)};
}

pm_transform to_public(const Pose& pose) {
  const auto& [x, y, z, w] = pose.rotation;
  return {to_public(pose.position), {x, y, z, w}};
}

}  // namespace polymote::api

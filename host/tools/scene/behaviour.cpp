#include "tools/scene/behaviour.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "common/maths/vector.hpp"
#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "tools/scene/rotation.hpp"

namespace polymote {
namespace {

/// A script gave a function something that it cannot take.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Call {
  const Surroundings& self;
  const pm_value* arguments;
  pm_value* results;

  Vector vector(double limit, std::string_view what) const {
    const Vector given{arguments[0].number, arguments[1].number, arguments[2].number};
    for (size_t axis = 0; axis < 3; ++axis) {
      if (std::abs(given[axis]) <= limit) continue;
      throw Refusal(fmt::format("{} must be from {:g} to {:g}, and {} is {}", what, -limit, limit, stored_fields[axis],
                                std::isnan(given[axis]) ? std::abs(given[axis]) : given[axis]));
    }
    return given;
  }

  Vector move() const { return vector(2 * world_extent, "a move"); }
  Quaternion rotation() const { return from_euler(vector(max_angle, "an angle")); }

  Key key() const {
    if (const std::optional<Key> known = key_named(arguments[0].string)) return *known;
    throw Refusal(unknown_key(arguments[0].string));
  }

  Instance& effect() const {
    const char* const name = arguments[0].string;
    if (const auto index = index_named(self.object.effects, name)) return self.effects[*index]->instance();
    throw Refusal("this object has " + none_named(self.object.effects, name, "effect"));
  }

  /// The emitter or param that the second argument names.
  template <class Named>
  size_t member(const std::vector<Named>& members, std::string_view role) const {
    if (const auto index = index_named(members, arguments[1].string)) return *index;
    throw Refusal(fmt::format("the effect '{}' has {}", printable(arguments[0].string),
                              none_named(members, arguments[1].string, role)));
  }
};

void translate_by(Body& body, const Vector& move) {
  const Vector end = body.pose().position + move;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (std::abs(end[axis]) <= world_extent) continue;
    throw Refusal(fmt::format("this move ends at {} = {}, and the world ends {:g} m from its origin",
                              stored_fields[axis], end[axis], world_extent));
  }
  body.translate(move);
}

void translate(const Call& call) { translate_by(call.self.body, call.move()); }

void translate_local(const Call& call) {
  translate_by(call.self.body, rotated(call.self.body.pose().rotation, call.move()));
}

void rotate(const Call& call) { call.self.body.turn_to(combined(call.rotation(), call.self.body.pose().rotation)); }

void rotate_local(const Call& call) {
  call.self.body.turn_to(combined(call.self.body.pose().rotation, call.rotation()));
}

void set_euler(const Call& call) { call.self.body.turn_to(call.rotation()); }

void position(const Call& call) {
  for (size_t axis = 0; axis < 3; ++axis) call.results[axis].number = call.self.body.pose().position[axis];
}

void teleport(const Call& call) { call.self.body.teleport(call.vector(world_extent, "a position")); }

template <bool (Keyboard::*state)(Key) const>
void ask(const Call& call) {
  call.results->integer = (call.self.keyboard.*state)(call.key()) ? 1 : 0;
}

void play(const Call& call) { call.effect().play(); }

void stop(const Call& call) { call.effect().stop(); }

void burst(const Call& call) {
  Instance& instance = call.effect();
  const size_t emitter = call.member(instance.description().emitters, "emitter");
  const double count = call.arguments[2].number;
  if (std::isnan(count) || count < 0 || count > max_rate) {
    throw Refusal(fmt::format("a burst's count must be from 0 to {:g}, not {}", max_rate, count));
  }
  instance.burst(emitter, static_cast<uint64_t>(count));
}

void set(const Call& call) {
  Instance& instance = call.effect();
  const size_t index = call.member(instance.description().params, "param");
  const Param& param = instance.description().params[index];
  const double value = call.arguments[2].number;
  if (!std::isfinite(value)) throw Refusal(fmt::format("the param '{}' must be finite, not {}", param.name, value));
  instance.set_param(index, std::clamp(value, param.min, param.max));
}

template <void (*work)(const Call&)>
void order(const Call& call) {
  if (!call.self.resuming) work(call);
}

template <void (*work)(const Call&)>
pm_function function(const char* module, const char* name, const char* doc, std::span<const pm_parameter> parameters,
                     std::span<const pm_parameter> results = {}) {
  const auto call = [](pm_context* context, const pm_value* arguments, pm_value* values) -> const char* {
    const auto& self = static_cast<const Surroundings&>(Script::of(context).environment());
    try {
      work({self, arguments, values});
      return nullptr;
    } catch (const std::exception& fault) {
      return (self.fault = fault.what()).c_str();
    }
  };
  return {module, name, doc, parameters.data(), parameters.size(), results.data(), results.size(), call};
}

constexpr pm_parameter number(const char* name) { return {name, PM_FLOAT64, 0}; }
constexpr pm_parameter text(const char* name) { return {name, PM_STRING, 0}; }

constexpr std::array xyz{number("x"), number("y"), number("z")};
constexpr std::array named{text("name")};
constexpr std::array truth{pm_parameter{"result", PM_BOOL, 0}};
constexpr std::array burst_parameters{text("name"), text("emitter"), number("count")};
constexpr std::array set_parameters{text("name"), text("param"), number("value")};

std::vector<pm_function> all_functions() {
  std::vector<pm_function> functions{
      function<order<translate>>("body", "translate", "Moves along the world's axes.", xyz),
      function<order<translate_local>>("body", "translate_local", "Moves along its own axes; +Z is forward.", xyz),
      function<order<rotate>>("body", "rotate", "Turns about the world's axes, by radians applied Y, X, Z.", xyz),
      function<order<rotate_local>>("body", "rotate_local", "Turns about its own axes, by radians applied Y, X, Z.",
                                    xyz),
      function<order<set_euler>>("body", "set_euler", "Sets the rotation, as radians applied Y, X, Z.", xyz),
      function<position>("body", "position", "The centre of the box's base.", {}, xyz),
      function<order<teleport>>("body", "teleport", "Goes there at once, and leaves no particles on the way.", xyz),
      function<ask<&Keyboard::held>>("keys", "held", "Whether the key is down in this step.", named, truth),
      function<ask<&Keyboard::pressed>>("keys", "pressed", "Whether it went down since the last step.", named, truth),
      function<ask<&Keyboard::released>>("keys", "released", "Whether it came up since the last step.", named, truth),
      function<order<play>>("effects", "play", "Starts an attached effect.", named),
      function<order<stop>>("effects", "stop", "Ends its births. Live particles play on.", named),
      function<order<burst>>("effects", "burst", "Adds births to one of its emitters.", burst_parameters),
      function<order<set>>("effects", "set", "Changes one of its params, within the param's range.", set_parameters),
  };
  for (const pm_function& shared : host_functions()) {
    const std::string_view name = shared.name;
    if (name != "emit" && name != "event") functions.push_back(shared);  // those two speak for an emitter
  }
  return functions;
}

enum : uint8_t { start_callback, update_callback };

constexpr pm_parameter step_length = number("dt");
constexpr std::array<pm_callback, 2> all_callbacks{{
    {"start", "Runs once, before the first step.", nullptr, 0},
    {"update", "Runs once a step, before the effects.", &step_length, 1},
}};

/// The last part is no byte, so no emitter's name gives the same key.
RandomKey<uint32_t> object_key(uint64_t seed, std::string_view name) { return key_with(emitter_key(seed, name), 256); }

}  // namespace

const pm_environment& behaviour_environment() {
  static const std::vector<pm_function> functions = all_functions();
  static const pm_environment environment{.size = sizeof(pm_environment),
                                          .functions = functions.data(),
                                          .function_count = functions.size(),
                                          .constants = host_constants().data(),
                                          .constant_count = host_constants().size(),
                                          .callbacks = all_callbacks.data(),
                                          .callback_count = all_callbacks.size()};
  return environment;
}

Surroundings::Surroundings(const ObjectDescription& own, Body& own_body,
                           std::span<const std::unique_ptr<AttachedEffect>> own_effects, const Keyboard& keys)
    : pm_environment(behaviour_environment()), body(own_body), keyboard(keys), object(own), effects(own_effects) {}

Behaviour::Behaviour(Plugin& plugin, const Surroundings& surroundings, Runtime& runtime, uint64_t seed)
    : surroundings_(surroundings),
      key_(object_key(seed, surroundings.object.name)),
      script_(plugin, surroundings.object.behaviour, surroundings_, runtime, runtime.open_files(),
              stream_key(key_, 0, RngStream::top_level)) {}

void Behaviour::start() {
  if (script_.defines(start_callback))
    script_.call(start_callback, 1, nullptr, stream_key(key_, 0, RngStream::setup), nullptr);
  updates_ = script_.defines(update_callback);
}

// The script points at its surroundings, so the new ones must take the very same place.
void Behaviour::move_to(const Surroundings& surroundings) {
  std::destroy_at(&surroundings_);
  std::construct_at(&surroundings_, surroundings);
}

std::vector<std::string_view> Behaviour::callbacks() {
  std::vector<std::string_view> names;
  for (size_t i = 0; i < all_callbacks.size(); ++i) {
    if (script_.defines(i)) names.emplace_back(all_callbacks[i].name);
  }
  return names;
}

void Behaviour::update(uint64_t step, double dt) {
  if (!updates_) return;
  const pm_column column{&dt, 0};
  const pm_column* const arguments = &column;
  script_.call(update_callback, 1, &arguments, stream_key(key_, step, RngStream::tick), nullptr);
}

}  // namespace polymote

#include "tools/bench/sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace polymote::bench {
namespace {

using Particle = Sample::Particle;

uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  hash = (hash ^ (hash >> 32U)) * 0xd6e8feb86659fd93U;
  return hash ^ (hash >> 32U);
}

/// All NaNs are equal.
uint64_t mix_number(uint64_t hash, double number) {
  return mix(hash, std::isnan(number) ? 1 : std::bit_cast<uint64_t>(number));
}

/// The particles are a heap meanwhile, with the highest key first.
void consider(Sample& sample, uint64_t key, const ParticleBuffer& columns, size_t row) {
  const auto heap = [&] { return std::span(sample.particles).first(sample.count); };
  if (sample.count < sample.particles.size()) {
    ++sample.count;
  } else if (key < heap().front().key) {
    std::ranges::pop_heap(heap(), {}, &Particle::key);
  } else {
    return;
  }
  Particle& particle = heap().back();
  particle = {key, columns.ids()[row]};
  for (size_t field = 0; field < std::min(particle.fields.size(), columns.float_count()); ++field) {
    particle.fields[field] = columns.floats(field)[row];
  }
  std::ranges::push_heap(heap(), {}, &Particle::key);
}

/// Digests are added up, so the order of the rows does not count.
void add_particles(Sample& sample, uint64_t emitter_key, const ParticleBuffer& columns) {
  sample.alive += columns.size();
  for (size_t row = 0; row < columns.size(); ++row) {
    const uint64_t key = mix(emitter_key, static_cast<uint64_t>(columns.ids()[row]));
    uint64_t digest = mix_number(key, columns.births()[row]);
    for (size_t field = 0; field < columns.float_count(); ++field)
      digest = mix_number(digest, columns.floats(field)[row]);
    sample.digest += digest;
    consider(sample, key, columns, row);
  }
}

/// Those with keys above the lower of two samples' limits may be in one of them only, and prove nothing.
uint64_t key_limit(const Sample& sample) {
  return sample.count < sample.particles.size() ? UINT64_MAX : sample.particles.back().key;
}

std::span<const Particle> up_to(const Sample& sample, uint64_t limit) {
  const auto all = std::span(sample.particles).first(std::min(sample.count, sample.particles.size()));
  return {all.begin(), std::ranges::upper_bound(all, limit, {}, &Particle::key)};
}

bool agree(float one, float other, double within) {
  if (one == other || (std::isnan(one) && std::isnan(other))) return true;
  return std::isfinite(other) && std::abs(one - other) <= within * std::max(1.0F, std::abs(other));
}

std::string field_name(size_t field) {
  if (field < stored_fields.size()) return std::string(stored_fields[field]);
  return fmt::format("attribute {}", field - stored_fields.size() + 1);
}

struct Tally {
  size_t compared = 0;
  size_t agreed = 0;
  std::string example;
};

Tally compare(const Sample& sample, const Sample& reference, double within) {
  const uint64_t limit = std::min(key_limit(sample), key_limit(reference));
  const std::span<const Particle> expected = up_to(reference, limit);
  Tally tally{expected.size()};
  for (const Particle& particle : up_to(sample, limit)) {
    const auto twin = std::ranges::lower_bound(expected, particle.key, {}, &Particle::key);
    if (twin == expected.end() || twin->key != particle.key) {
      ++tally.compared;
      continue;
    }
    const auto [found, wanted] =
        std::ranges::mismatch(particle.fields, twin->fields, [&](float a, float b) { return agree(a, b, within); });
    if (found == particle.fields.end()) {
      ++tally.agreed;
    } else if (tally.example.empty()) {
      tally.example = fmt::format("particle {} has {} = {}, not {}", particle.id,
                                  field_name(static_cast<size_t>(found - particle.fields.begin())), *found, *wanted);
    }
  }
  return tally;
}

}  // namespace

Sample sample_of(const Scene& scene) {
  Sample sample{.step = scene.steps()};
  for (const Object& object : scene.objects()) {
    for (const double number : object.body.pose().position) sample.digest = mix_number(sample.digest, number);
    for (const double number : object.body.pose().rotation) sample.digest = mix_number(sample.digest, number);
  }
  for (const auto& [name, count] : scene.event_counts()) {
    sample.digest = mix(mix(sample.digest, std::hash<std::string>()(name)), count);
  }
  uint64_t emitters = 0;
  for (const Playing& playing : scene.effects()) {
    for (size_t i = 0; i < playing.instance.emitter_count(); ++i) {
      add_particles(sample, mix(0, ++emitters), playing.instance.emitter(i).particles);
    }
  }
  std::ranges::sort_heap(std::span(sample.particles).first(sample.count), {}, &Particle::key);
  return sample;
}

Verdict judge(const Sample& sample, const Sample& reference, Precision precision) {
  if (sample.digest == reference.digest) return {Check::identical};
  const bool fast = precision == Precision::fast;
  const Tally tally = compare(sample, reference, fast ? tolerance : 0);
  const auto wrong = static_cast<double>(tally.compared - tally.agreed);
  if (fast && tally.compared > 0 && wrong <= (1 - close_share) * static_cast<double>(tally.compared)) {
    return {Check::close};
  }

  std::string why = "an object, an event or a particle is not the same";
  if (sample.alive != reference.alive) why = fmt::format("{} particles live, not {}", sample.alive, reference.alive);
  if (!tally.example.empty()) why = tally.example;
  return {Check::different, fmt::format("at step {}, {}", sample.step - 1, why)};
}

}  // namespace polymote::bench

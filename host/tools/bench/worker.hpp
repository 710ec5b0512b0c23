// A Runner in a process of its own: this program, run again. Arguments and results are serialised.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <tuple>
#include <type_traits>

#include "tools/bench/runner.hpp"
#include "tools/platform/child_process.hpp"
#include "tools/scene/variants.hpp"

// Both processes are the same program, so a plain struct crosses as its bytes.
namespace cereal {

template <class Archive, class Plain>
requires(std::is_aggregate_v<Plain>&& std::is_trivially_copyable_v<Plain>) void serialize(Archive& archive,
                                                                                          Plain& value) {
  archive(binary_data(&value, sizeof value));
}

template <class Archive, std::same_as<std::filesystem::path> Path>
void serialize(Archive& archive, Path& path) {
  std::string text = path.string();
  archive(text);
  if constexpr (Archive::is_loading::value) path = text;
}

void serialize(auto& archive, polymote::SceneParam& one) { archive(one.name, one.min, one.max, one.value); }
void serialize(auto& archive, polymote::Snapshot& one) { archive(one.step, one.entries); }
void serialize(auto& archive, polymote::bench::Probe& one) { archive(one.has_jit, one.any_compiled, one.refusal); }
void serialize(auto& archive, polymote::bench::Round& one) { archive(one.steps, one.seconds, one.cpu_seconds); }

void serialize(auto& archive, polymote::Snapshot::Entry& one) {
  archive(one.place, one.text, one.numbers, one.ids, one.fields, one.columns);
}

void serialize(auto& archive, polymote::Language& one) {
  archive(one.name, one.extension, one.runtime, one.file, one.trusted, one.native);
}

void serialize(auto& archive, polymote::bench::Job& one) {
  archive(one.plugins, one.file, one.scripts, one.params, one.native, one.play, one.keys, one.game);
}

void serialize(auto& archive, polymote::bench::BattleJob& one) {
  archive(one.folder, one.plugin, one.language, one.extension, one.scale, one.play);
}

}  // namespace cereal

namespace polymote::bench {

/// A request starts with an index into these.
inline constexpr std::tuple runner_calls{
    &Runner::open_plugin,  &Runner::open,        &Runner::probe,         &Runner::probe_gpu,
    &Runner::calibrate,    &Runner::load,        &Runner::play_to,       &Runner::enter_range,
    &Runner::sample,       &Runner::time_round,  &Runner::profile,       &Runner::time_cost,
    &Runner::start_battle, &Runner::time_battle, &Runner::battle_totals, &Runner::time_battle_draw_lists};

std::string serialised(const auto&... values) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(values...);
  return bytes.str();
}

class Worker {
 public:
  /// A call that takes longer than `time_limit` seconds fails.
  explicit Worker(double time_limit);
  /// One that has opened the variant, and has the time for ten steps of the slowest scripts at this size.
  Worker(const LanguageVariant& variant, const Settings& settings, double particles = 0);

  /// Throws Error with what the call threw, or with how the process ended.
  template <class Result, class... Parameters>
  Result call(Result (Runner::*member)(Parameters...), std::type_identity_t<Parameters>... arguments) {
    size_t index = 0;
    const auto is_member = [&](auto other) {
      if constexpr (std::is_same_v<decltype(other), Result (Runner::*)(Parameters...)>) return other == member;
      return false;
    };
    std::apply([&](auto... all) { (void)((is_member(all) || (++index, false)) || ...); }, runner_calls);
    std::istringstream answer(exchange(serialised(index, arguments...)));
    if constexpr (!std::is_void_v<Result>) {
      Result result{};
      cereal::BinaryInputArchive{answer}(result);
      return result;
    }
  }

 private:
  std::string exchange(const std::string& request);

  double time_limit_;
  ChildProcess process_;
};

}  // namespace polymote::bench

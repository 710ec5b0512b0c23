// What it costs to load an effect, to play it, and to take its first step. Usage: play_benchmark [EFFECT_FILE...]
#include <fmt/core.h>
#include <polymote/polymote.hpp>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <vector>

namespace {

constexpr size_t plays = 1000;

template <class Work>
double microseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

double percentile(std::vector<double> times, size_t percent) {
  std::ranges::sort(times);
  return times[times.size() * percent / 100];
}

bool measure(polymote::Host& host, const std::filesystem::path& file, const char* language) {
  polymote::EffectId effect;
  host.unload(host.load(file, {.language = language}));  // starts the runtime
  const double load = microseconds([&] { effect = host.load(file, {.language = language}); });
  std::vector<double> play;
  std::vector<double> first_step;
  std::vector<double> second_step;
  for (size_t i = 0; i < plays; ++i) {
    polymote::InstanceId instance;
    play.push_back(microseconds([&] { instance = host.play(effect, {.keep = true}); }));
    first_step.push_back(microseconds([&] { host.advance(1.0 / 60); }));
    second_step.push_back(microseconds([&] { host.advance(1.0 / 60); }));
    if (!host.remove(instance)) return false;
  }
  std::vector<double> among_others;
  for (size_t i = 0; i < plays / 10; ++i) among_others.push_back(microseconds([&] { host.play(effect); }));
  fmt::print("{:<12} {:<12} {:8.0f} {:8.0f} {:8.0f} {:8.0f} {:8.0f} {:8.0f}\n", file.stem().string(), language, load,
             percentile(play, 50), percentile(play, 99), percentile(among_others, 50), percentile(first_step, 50),
             percentile(second_step, 50));
  return host.unload(effect);
}

}  // namespace

int main(int count, char** arguments) {
  std::vector<std::filesystem::path> files(arguments + 1, arguments + count);
  if (files.empty()) {
    files = {POLYMOTE_EFFECT_DIR "/fountain/fountain.toml", POLYMOTE_EFFECT_DIR "/explosion/explosion.toml"};
  }
  polymote::Host host(
      {.on_message = [](const polymote::Message& message) { fmt::print(stderr, "{}", message.report); }});
  fmt::print("Microseconds, the median of {}. The budget for a play in Lua is 200.\n", plays);
  fmt::print("{:<25} {:>8} {:>8} {:>8} {:>8} {:>8} {:>8}\n", "", "load", "play", "99%", "piled up", "step 1", "step 2");
  for (const std::filesystem::path& file : files) {
    for (const char* language : {"lua", "angelscript", "python"}) {
      if (!measure(host, file, language)) return 1;
    }
  }
}

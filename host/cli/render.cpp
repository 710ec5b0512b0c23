// polymote render: draws one moment of an effect to a PNG file, without a display.
#include <fmt/core.h>

#include <cmath>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/effect_options.hpp"
#include "render/headless.hpp"
#include "render/renderer.hpp"

namespace polymote::cli {
namespace {

constexpr double max_time = 3600;

// Without --time, the picture is taken at whichever of these comes first.
constexpr double ripe_progress = 0.45;
constexpr double latest_default_time = 5;

double parse_time(const std::string& text) {
  const double time = parse_number(text);
  if (time < 0 || time > max_time) throw UsageError(fmt::format("'{}' is not from 0 to {} seconds", time, max_time));
  return time;
}

render::Size parse_size(const std::string& text) {
  const size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos)
    throw UsageError(fmt::format("'{}' is not a size, such as 1280x720", printable(text)));
  const auto side = [](const std::string& part) {
    return static_cast<int>(parse_count(part, 1, render::max_image_side));
  };
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

void check_output(const std::filesystem::path& file) {
  if (file.has_extension() && lower_case(file.extension().string()) != ".png") {
    throw UsageError(
        fmt::format("--output: '{}' is not a .png file, and PNG is the only format", printable(file.string())));
  }
}

/// How far through their lives the live particles are, on average. A stream settles at a half when it reaches its full
/// length, and a burst passes a half in mid-flight.
double mean_progress(const Instance& instance) {
  double sum = 0;
  size_t count = 0;
  for (size_t emitter = 0; emitter < instance.emitter_count(); ++emitter) {
    const Columns& particles = instance.emitter(emitter).particles;
    for (size_t row = 0; row < particles.size(); ++row) {
      sum += age_at(instance.time(), particles.births()[row]) / particles.floats(field::lifetime)[row];
    }
    count += particles.size();
  }
  return count > 0 ? sum / static_cast<double>(count) : 0;
}

class Render final : public Command {
 public:
  Syntax syntax() override {
    Option output = file_option("-o,--output", "The PNG file to write", output_);
    output.required = true;
    const Option time{"--time", "S", "The moment to draw, in seconds (when the effect is well under way)",
                      [this](const std::string& text) { time_ = parse_time(text); }};
    const Option size{"--size", "WxH", "The picture's size in pixels (1280x720)",
                      [this](const std::string& text) { size_ = parse_size(text); }};
    return {"render",
            "Draw one moment of an effect to a PNG file, without a display",
            options_.with({output, time, size}),
            {"polymote render fountain -o fountain.png",
             "polymote render sparks.lua -o sparks.png --time 1.5 --size 512x512"}};
  }

  void run() override {
    check_output(output_);
    Playback playback(options_);
    // Before the simulation, so that a bad texture or a missing driver is reported at once.
    const render::HeadlessContext context;
    render::Renderer renderer(playback.effect.description(), playback.runtime.options.report);

    advance(playback);
    write_file(output_, render::encode_png(renderer.capture(playback.instance, size_)));
  }

 private:
  void advance(Playback& playback) const {
    const Instance& instance = playback.instance;
    if (time_) {
      playback.advance(std::llround(*time_ * instance.description().steps_per_second));
    } else {
      while (instance.time() < latest_default_time && mean_progress(instance) < ripe_progress) playback.advance(1);
    }
    // This fails if a callback that has not run yet cannot run on the tier that was asked for.
    for (size_t emitter = 0; emitter < instance.emitter_count(); ++emitter) playback.instance.callbacks(emitter);
  }

  EffectOptions options_;
  std::filesystem::path output_;
  std::optional<double> time_;
  render::Size size_{1280, 720};
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<Render>(); }

}  // namespace polymote::cli

// polymote simulate: runs an effect without drawing it.
#include "base/files.hpp"
#include "cli/csv.hpp"
#include "cli/effect_options.hpp"
#include "cli/json.hpp"
#include "cli/summary.hpp"

namespace polymote::cli {
namespace {

void refuse_to_overwrite(const EffectDescription& effect, const std::filesystem::path& output) {
  std::error_code ignored;
  for (const EmitterDescription& emitter : effect.emitters) {
    if (equivalent(output, effect.file, ignored) || equivalent(output, emitter.script, ignored)) {
      throw UsageError("--csv: '" + output.string() + "' is one of the effect's own files; choose another name");
    }
  }
}

class Simulate final : public Command {
 public:
  Syntax syntax() override {
    return {"simulate",
            "Run an effect without drawing it, and write a summary or its particles",
            options_.with({count_option("--steps", "How many steps to run (60)", steps_),
                           flag_option("--json", "Write the summary as JSON", json_),
                           file_option("--csv", "Write the live particles; - is standard output", csv_)}),
            {"polymote simulate fountain --steps 600", "polymote simulate sparks.lua --steps 60 --csv sparks.csv",
             "polymote simulate fountain --steps 60 --lang python --tier interpreted --json"}};
  }

  void run() override {
    const bool csv_to_output = csv_ == "-" || csv_ == "/dev/stdout";
    if (csv_to_output && json_) throw UsageError("--json and '--csv -' both want standard output; give --csv a file");

    Playback playback(options_);
    if (!csv_to_output) refuse_to_overwrite(playback.effect.description(), csv_);
    playback.advance(steps_);
    // Made even when it is not shown: it fails if a callback that never ran cannot run on the tier that was asked for.
    const std::string summary = json_ ? instance_json(playback.instance) : summarise(playback.instance);
    if (!csv_.empty() && !csv_to_output) write_file(csv_, particles_csv(playback.instance));
    write_output(csv_to_output ? particles_csv(playback.instance) : summary);
  }

 private:
  EffectOptions options_;
  uint64_t steps_ = 60;
  bool json_ = false;
  std::filesystem::path csv_;
};

}  // namespace

std::unique_ptr<Command> simulate_command() { return std::make_unique<Simulate>(); }

}  // namespace polymote::cli

// polymote simulate: runs an effect without drawing it.
#include "tools/cli/effect_options.hpp"
#include "tools/cli/report/csv.hpp"
#include "tools/cli/report/json.hpp"
#include "tools/cli/report/summary.hpp"
#include "tools/platform/system.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote::cli {
namespace {

class Simulate final : public Command {
 public:
  Syntax syntax() override {
    return {"simulate",
            "Run an effect without drawing it, and write a summary or its particles",
            options_.with({count_option("--steps", "How many steps to run (60)", steps_),
                           flag_option("--json", "Write the summary as JSON", json_),
                           file_option("--csv", "Write the live particles; - is standard output", csv_)}),
            {"polymote simulate fountain --steps 600", "polymote simulate sparks.lua --steps 60 --csv sparks.csv",
             "polymote simulate fountain --steps 60 --lang python --tier interpreted --json",
             "polymote simulate tank --steps 600 --keys drive.keys"}};
  }

  void run() override {
    const bool csv_to_output = csv_ == "-" || csv_ == standard_output_file;
    if (csv_to_output && json_) throw UsageError("--json and '--csv -' both want standard output; give --csv a file");

    Playback playback(options_, options_.client_options());
    const bool csv_to_file = !csv_.empty() && !csv_to_output;
    if (csv_to_file) playback.inputs().refuse_to_overwrite({&csv_, 1}, "--csv");
    playback.advance(steps_);
    // Made even when it is not shown: it fails if a callback that never ran cannot run on the tier that was asked for.
    const std::string summary = json_ ? scene_json(playback.scene) : summarise(playback.scene);
    if (csv_to_file) {
      playback.inputs().refuse_to_overwrite({&csv_, 1}, "--csv");  // the steps may have loaded more helpers
      write_file(csv_, particles_csv(playback.scene));
    }
    write_output(csv_to_output ? particles_csv(playback.scene) : summary);
    playback.conclude();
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

// polymote new: a folder with an effect to start from.
#include <fmt/core.h>

#include <algorithm>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/starter/starter.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t longest_name = 200;  // bytes; file systems allow 255

bool is_plain(char byte) {
  return is_name_character(byte) || byte == '-' || byte == '.' || static_cast<uint8_t>(byte) >= 0x80;
}

/// The name goes into file names and into TOML, on any system.
void check_name(const std::string& name) {
  const auto is_allowed = [](char byte) { return is_plain(byte) || byte == ' '; };
  if (name.empty() || name.starts_with('.') || name.size() > longest_name || decode_text(name) != name ||
      !std::all_of(name.begin(), name.end(), is_allowed)) {
    throw UsageError(
        fmt::format("'{}' cannot name an effect; use up to {} bytes of letters, digits, spaces, '_', '-' "
                    "and '.', with no '.' first",
                    printable(decode_text(name)), longest_name));
  }
  if (const std::string lowered = lower_case(name); lowered == "polymote" || lowered == "polymote.d") {
    throw UsageError(fmt::format("the files for editors are called '{}'; choose another name", name));
  }
}

/// As an argument in a shell.
std::string shell_word(const fs::path& path) {
  std::string word = path.string().starts_with('-') ? "./" + path.string() : path.string();
  if (std::all_of(word.begin(), word.end(), [](char byte) { return is_plain(byte) || byte == '/'; })) return word;
  std::string quoted;
  for (const char byte : word) quoted += byte == '\'' ? R"('\'')" : std::string(1, byte);
  return "'" + quoted + "'";
}

/// Creating the folder fails if it exists, so no file can be overwritten.
void write_folder(const fs::path& folder, const std::vector<StarterFile>& files) {
  std::error_code error;
  if (!fs::create_directory(folder, error)) {
    const bool taken = !error || error == std::errc::file_exists;
    throw Error({}, fmt::format("cannot make the folder '{}': {}", printable(folder.string(), longest_name),
                                taken ? "it exists already; choose another name" : error.message()));
  }
  try {
    for (const auto& [name, text] : files) write_file(folder / name, text);
  } catch (const Error&) {
    for (const StarterFile& file : files) fs::remove(folder / file.name, error);
    fs::remove(folder, error);
    throw;
  }
}

class New final : public Command {
 public:
  Syntax syntax() override {
    return {"new",
            "Make a folder with an effect to start from, and the files that editors need",
            {{.names = "NAME",
              .value = "NAME",
              .help = "The new folder, whose name the effect takes",
              .accept = [this](const std::string& text) { choose_folder(text); },
              .required = true},
             {"--lang", "LANGUAGE", "lua (the default), angelscript or python",
              [this](const std::string& text) { choose_language(text); }},
             flag_option("--2d", "Start a 2D effect, in pixels with Y down", in_pixels_)},
            {"polymote new sparks && polymote run sparks/sparks.toml", "polymote new effects/smoke --lang python"}};
  }

  void run() override {
    const std::vector<StarterFile> files = starter_files(folder_.filename(), language_, in_pixels_);
    write_folder(folder_, files);
    std::string report = "Wrote:\n";
    for (const StarterFile& file : files) report += fmt::format("  {}\n", (folder_ / file.name).string());
    write_output(fmt::format("{}Play it, and edit it as it plays:\n  polymote run {}\n", report,
                             shell_word(folder_ / files.front().name)));
  }

 private:
  void choose_folder(const fs::path& path) {
    folder_ = path.has_filename() ? path : path.parent_path();
    check_name(folder_.filename());
  }

  void choose_language(const std::string& text) {
    language_ = lower_case(text);
    if (std::find(starter_languages.begin(), starter_languages.end(), language_) != starter_languages.end()) return;
    throw UsageError("there is " + none_among(starter_languages, text, "starter effect in"));
  }

  fs::path folder_;
  std::string language_ = "lua";
  bool in_pixels_ = false;
};

}  // namespace

std::unique_ptr<Command> new_command() { return std::make_unique<New>(); }

}  // namespace polymote::cli

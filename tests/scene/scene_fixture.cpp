#include "scene/scene_fixture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/files/files.hpp"
#include "tools/scene/input/key_file.hpp"

namespace polymote::test {

std::string solid(const Vector& position, const Vector& size, std::string_view more) {
  return fmt::format("[[object]]\nsolid = true\nposition = [{}]\nsize = [{}]\n{}\n", fmt::join(position, ", "),
                     fmt::join(size, ", "), more);
}

SceneFixture::SceneFixture(const Playground::Files& files, Tier tier, uint64_t seed)
    : client_({.plugin_paths = {POLYMOTE_PLUGIN_DIR},
               .threads = 1,
               .report = [this](const Diagnostic& diagnostic) { keep(diagnostic); },
               .print = [this](std::string_view text) { printed_ += text; }}) {
  for (const auto& [name, text] : files) folder_.write(name, text);
  try {
    SceneOptions options{.seed = seed};
    if (files.contains("keys.txt")) options.keys = read_key_file(folder_.path() / "keys.txt");
    SceneDescription description = read_scene(folder_.path() / "scene.toml");
    set_tier(description, tier);
    scene_ = std::make_unique<Scene>(client_, description, options);
  } catch (const Error& error) {
    keep(error.diagnostic());
  }
}

void SceneFixture::keep(const Diagnostic& diagnostic) {
  std::string line = to_string(diagnostic.where) + ": " + diagnostic.message + '\n';
  const std::string prefix = folder_.path().string() + "/";
  for (size_t at = line.find(prefix); at != std::string::npos; at = line.find(prefix)) line.erase(at, prefix.size());
  messages_ += line;
}

Scene& SceneFixture::scene() const {
  if (!scene_) throw std::runtime_error("the scene did not load: " + messages_);
  return *scene_;
}

bool SceneFixture::step(size_t steps) {
  for (size_t i = 0; i < steps && scene_; ++i) scene_->step();
  return messages_.empty();
}

std::vector<float> SceneFixture::values(size_t column, size_t effect, size_t emitter) const {
  const SceneInstance& instance = scene().instances()[effect];
  const ParticleColumns particles = instance.particles(instance.emitters().at(emitter).info->name);
  std::vector<float> values;
  for (const size_t row : particles.rows_by_id()) values.push_back(particles.columns[column][row]);
  return values;
}

Playground::Files project_files(const std::string& folder, const std::string& main) {
  const std::filesystem::path root = std::filesystem::path(POLYMOTE_SOURCE_DIR) / folder;
  Playground::Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::string extension = entry.path().extension();
    if (extension == ".toml" || extension == ".lua" || extension == ".keys") {
      files[entry.path().lexically_relative(root)] = read_text(entry.path());
    }
  }
  files["scene.toml"] = files.at(main);
  return files;
}

}  // namespace polymote::test

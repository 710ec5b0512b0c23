#include "tools/scene/scripts.hpp"
#include "common/files/file_system.hpp"

namespace polymote {

std::vector<std::filesystem::path> scripts_of(SceneDescription scene) {
  std::vector<std::filesystem::path> scripts;
  for (const ScriptUse& script : script_uses(scene)) {
    if (!script.file.empty()) scripts.push_back(script.file);
  }
  return scripts;
}

SceneDescription with_scripts_in(std::string_view extension, SceneDescription scene) {
  for (const ScriptUse& script : script_uses(scene)) {
    if (!script.file.empty()) script.file = FileSystem().twin_of(script.file, extension);
  }
  return scene;
}

}  // namespace polymote

// Plays a scene from text, in this process, with the real plugins.
#pragma once

#include <gmock/gmock.h>

#include "support/playground.hpp"
#include "tools/scene/read_scene.hpp"
#include "tools/scene/scene.hpp"

namespace polymote::test {

/// An [[object]] table of a solid box.
std::string solid(const Vector& position, const Vector& size, std::string_view more = "");

/// A solid whose top is at y = 0.
inline const std::string floor_table = solid({0, -1, 0}, {1000, 1, 1000});

inline auto IsAt(const Vector& position, double tolerance = 1e-6) {
  return testing::Pointwise(testing::DoubleNear(tolerance), position);
}

class SceneFixture {
 public:
  /// Writes the files to a folder, and plays "scene.toml" with the keys of "keys.txt", if there is one. An error while
  /// loading is kept like any other.
  explicit SceneFixture(const Playground::Files& files, Tier tier = Tier::automatic, uint64_t seed = 0);

  /// False once anything has failed.
  bool step(size_t steps = 1);

  /// Throws if it did not load.
  Scene& scene() const;
  const Pose& pose(size_t object = 0) const { return scene().objects().at(object).body.pose(); }
  const Vector& position(size_t object = 0) const { return pose(object).position; }
  Vector forward(size_t object = 0) const { return rotated(pose(object).rotation, {0, 0, 1}); }

  /// A stored field of an emitter's particles, by rising id.
  std::vector<float> values(size_t column, size_t effect = 0, size_t emitter = 0) const;

  /// Every diagnostic as "file:line: message", one a line, with files relative to the folder.
  const std::string& messages() const { return messages_; }
  const std::string& printed() const { return printed_; }

 private:
  void keep(const Diagnostic& diagnostic);

  Folder folder_;
  std::string messages_;
  std::string printed_;
  Client client_;
  std::unique_ptr<Scene> scene_;
};

/// The files of one of the project's folders, such as "scripts/tank", with `main` as "scene.toml" too.
Playground::Files project_files(const std::string& folder, const std::string& main);

}  // namespace polymote::test

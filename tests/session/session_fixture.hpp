// An author's folder, and a session that plays its "effect.toml".
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/playground.hpp"
#include "tools/session/session.hpp"

namespace polymote::test {

class SessionFixture {
 public:
  /// `game` names the file that stands in for the game, if any does.
  explicit SessionFixture(const Playground::Files& files, const std::string& game = "");

  /// Writes the file in place, and refreshes. Gives whether the scene was replaced.
  bool save(const std::string& name, std::string_view text);
  void step(size_t steps = 1);

  Session& session() { return *session_; }
  const Folder& folder() const { return folder_; }
  ScriptOwner owner(const std::string& emitter) const { return {file(), emitter}; }
  std::filesystem::path file() const { return folder_.path() / "effect.toml"; }
  /// The value is in TOML.
  bool set(const KeyPath& path, std::string_view value) { return document().set(file(), path, parse_value(value)); }
  std::string get(const KeyPath& path) { return spelt(document().get(file(), path).value()); }
  Document& document() { return session_->document(); }
  std::string text() { return document().draft(file())->text; }

  /// Of the first effect.
  pm_emitter_status emitter(size_t index = 0);
  /// A float column by rising id.
  std::vector<float> values(size_t field, size_t index = 0);
  /// Every emitter's ids and fields, in the order of their rows.
  std::vector<double> everything();
  /// Each as "file:line: message", with the file's name alone.
  std::vector<std::string> errors();

  std::string printed;
  std::function<void()> on_print = [] {};

 private:
  Folder folder_;
  Client client_;
  std::optional<Session> session_;
};

/// One effect with a shell and its sparks, whose scripts exist in three languages and use every callback. `lift` is
/// written into them.
Playground::Files firework(double lift = 9);

}  // namespace polymote::test

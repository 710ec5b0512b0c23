// A script's source files: loads them, and traces errors back to them.
#pragma once

#include <polymote/script_engine.hpp>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "chunks.hpp"
#include "state.hpp"
#include "survey.hpp"

namespace polymote::lua {

class Sources {
 public:
  Sources(std::string script, pm_context& context, Chunks& chunks);

  /// Pushes the script's top-level code as a function. Raises a syntax error.
  void push_script(lua_State* state);

  /// Lua's `require`, for helpers in and below the script's folder.
  int require(lua_State* state);

  /// The file that a chunk came from; nothing for a chunk that the script made with `load`.
  std::optional<std::string> path_of(std::string_view chunk_name) const;

  const std::string& script() const { return script_; }

  /// Of the files loaded so far.
  const Survey& survey() const { return survey_; }

  /// Whether any of those has the name of that metamethod in its text.
  bool mentions_mode() const { return mentions_mode_; }
  bool mentions_newindex() const { return mentions_newindex_; }

  /// Describes the error value at the top of the stack, while the calls that raised it are still there.
  ScriptError describe_error(lua_State* state) const;

  /// An error at the line that is running, with the stack.
  ScriptError describe_running(lua_State* state, const std::string& message) const;
  /// The same without the stack. It only reads the state, so an allocator may call it.
  ScriptError locate(lua_State* state, const std::string& message) const;

 private:
  struct Place {
    std::string file;
    uint32_t line = 0;
  };

  void push_chunk(lua_State* state, const std::string& name, const std::string& path, std::string_view text);
  void push_helper(lua_State* state, const std::string& module);
  std::optional<Place> running_place(lua_State* state) const;
  std::string stack_of(lua_State* state) const;
  std::optional<Place> take_place(std::string_view& message) const;

  std::string script_;
  std::string folder_;  // empty, or with its last slash
  pm_context& context_;
  Chunks& chunks_;
  std::map<std::string, std::string, std::less<>> paths_;  // by chunk name
  std::set<std::string> loading_;
  Survey survey_;
  bool mentions_mode_ = false;
  bool mentions_newindex_ = false;
};

}  // namespace polymote::lua

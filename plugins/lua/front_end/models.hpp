// The models: Lua's operators and library, written in Lua for the host's compiler, and the names that they may use.
#pragma once

#include <polymote/ext/draft/compile.hpp>

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "bytecode/bytecode.hpp"

namespace polymote::lua {

/// Hidden keys of a temporary table.
enum Symbol : int64_t {
  symbol_top = PM_SYMBOL_FIRST_FREE,  // no integer key is above this
  symbol_listed                       // how many items its constructor listed
};

class Models {
 public:
  /// Parsed on first use, and never changed. Null if this Lua's bytecode has another format.
  static const Models* get();

  /// The model of this name, as a function.
  std::optional<pm_term> named(std::string_view name) const;
  /// What a global name means inside a model. Throws if it means nothing.
  pm_term reserved(const std::string& name) const;
  /// Null if the code is no model's.
  const Prototype* find(uint64_t code) const;

 private:
  bool add(std::string_view name, std::string_view source);

  std::map<std::string, uint64_t, std::less<>> codes_;
  std::map<uint64_t, Prototype> prototypes_;
};

}  // namespace polymote::lua

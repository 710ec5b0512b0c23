// Puts a Builder's live instructions in order, and copies them into another.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runtime/compiler/ir/builder.hpp"

namespace polymote::compiler {

/// The instructions that the roots need. Work that is done once a launch comes first, each loop holds only what varies
/// in it, and a load waits until it is wanted.
std::vector<Id> schedule(const Builder& code, std::span<const Id> roots);

/// Copies what the roots need into `into`, where `input` supplies each Op::input, and gives the roots' copies.
/// A root may be no_id.
std::vector<Id> splice(Builder& into, const Builder& code, std::span<const Id> roots,
                       const std::function<Id(uint64_t which, Type type)>& input);

}  // namespace polymote::compiler

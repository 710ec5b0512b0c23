// Boolean functions in canonical form, so that the compiler can tell when one mask implies or equals another.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/compiler/ir/ir.hpp"

namespace polymote::compiler {

/// A reduced, ordered binary decision diagram. Newer atoms are nearer the root, so that narrowing a path by the
/// branch just reached takes one step.
class Conditions {
 public:
  using Ref = uint32_t;
  static constexpr Ref never = 0;
  static constexpr Ref always = 1;

  /// A new unknown, which stands for this mask.
  Ref atom(Id mask);

  /// `test ? yes : no`, or nothing if working it out would take too long.
  std::optional<Ref> choose(Ref test, Ref yes, Ref no);

  /// The mask of the newest atom that a condition depends on. It must depend on one.
  Id newest_atom(Ref condition) const { return masks_[nodes_[condition].atom]; }

  /// Steps taken so far, for the compiler's budget.
  size_t work() const { return work_; }

 private:
  struct Node {
    uint32_t atom;  // 0 in the two constants
    Ref yes;
    Ref no;

    bool operator==(const Node&) const = default;
  };
  struct Answer {
    Ref test, yes, no;
    Ref result;
  };

  Ref node(Node wanted);
  Ref& bucket_for(Node wanted);
  std::optional<Ref> choose(Ref test, Ref yes, Ref no, size_t deadline);

  std::vector<Node> nodes_{{0, never, never}, {0, always, always}};
  std::vector<Id> masks_{no_id};
  // Flat tables whose sizes are powers of two. Nearly all of a hard script's compile time is spent in them.
  std::vector<Ref> unique_ = std::vector<Ref>(256, never);  // open addressing
  std::vector<Answer> answers_ = std::vector<Answer>(256);  // a cache: a new answer replaces an old one
  size_t work_ = 0;
};

}  // namespace polymote::compiler

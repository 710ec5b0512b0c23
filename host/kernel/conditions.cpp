#include "kernel/conditions.hpp"

#include <algorithm>

namespace polymote::kernel {

Conditions::Ref Conditions::atom(Id mask) {
  masks_.push_back(mask);
  return node({static_cast<uint32_t>(masks_.size() - 1), always, never});
}

Conditions::Ref Conditions::node(Node wanted) {
  if (wanted.yes == wanted.no) return wanted.yes;
  const auto [found, added] = unique_.try_emplace(wanted, static_cast<Ref>(nodes_.size()));
  if (added) nodes_.push_back(wanted);
  return found->second;
}

std::optional<Conditions::Ref> Conditions::choose(Ref test, Ref yes, Ref no) {
  constexpr size_t most_steps = 1000;  // which bounds the depth of the recursion too
  // Past any trace's budget, which is checked only between operations. Giving up loses precision and nothing else.
  constexpr size_t most_work = 800'000;
  return choose(test, yes, no, std::min(work_ + most_steps, most_work));
}

std::optional<Conditions::Ref> Conditions::choose(Ref test, Ref yes, Ref no, size_t deadline) {
  if (yes == test) yes = always;
  if (no == test) no = never;
  if (test == always || yes == no) return yes;
  if (test == never) return no;
  if (yes == always && no == never) return test;
  if (const auto found = chosen_.find({test, yes, no}); found != chosen_.end()) return found->second;
  if (++work_ > deadline) return std::nullopt;

  const uint32_t top = std::max({nodes_[test].atom, nodes_[yes].atom, nodes_[no].atom});
  const auto given = [&](Ref ref, bool set) {
    return nodes_[ref].atom != top ? ref : set ? nodes_[ref].yes : nodes_[ref].no;
  };
  const auto high = choose(given(test, true), given(yes, true), given(no, true), deadline);
  if (!high) return std::nullopt;
  const auto low = choose(given(test, false), given(yes, false), given(no, false), deadline);
  if (!low) return std::nullopt;
  return chosen_[{test, yes, no}] = node({top, *high, *low});
}

}  // namespace polymote::kernel

#include "runtime/compiler/ir/conditions.hpp"

#include <algorithm>

namespace polymote::compiler {
namespace {

size_t hash(uint32_t a, uint32_t b, uint32_t c) {
  constexpr uint64_t odd = 0x9e3779b97f4a7c15U;
  return ((a * odd + b) * odd + c) * odd >> 32U;
}

}  // namespace

Conditions::Ref Conditions::atom(Id mask) {
  masks_.push_back(mask);
  return node({static_cast<uint32_t>(masks_.size() - 1), always, never});
}

Conditions::Ref& Conditions::bucket_for(Node wanted) {
  for (size_t at = hash(wanted.atom, wanted.yes, wanted.no);; ++at) {
    Ref& bucket = unique_[at & (unique_.size() - 1)];
    if (bucket == never || nodes_[bucket] == wanted) return bucket;
  }
}

Conditions::Ref Conditions::node(Node wanted) {
  if (wanted.yes == wanted.no) return wanted.yes;
  if (2 * nodes_.size() > unique_.size()) {
    unique_.assign(2 * unique_.size(), never);
    for (Ref known = always + 1; known < nodes_.size(); ++known) bucket_for(nodes_[known]) = known;
    answers_.resize(std::min<size_t>(unique_.size(), 1U << 16U));
  }
  Ref& bucket = bucket_for(wanted);
  if (bucket == never) {
    bucket = static_cast<Ref>(nodes_.size());
    nodes_.push_back(wanted);
  }
  return bucket;
}

std::optional<Conditions::Ref> Conditions::choose(Ref test, Ref yes, Ref no) {
  // This bounds the depth of the recursion too. Logic that has proved costly is followed less far from then on.
  const size_t max_steps = work_ < 200'000 ? 1000 : 24;
  // The compile budget is checked only between operations, so there is a hard stop here. It loses only precision.
  constexpr size_t max_work = 800'000;
  return choose(test, yes, no, std::min(work_ + max_steps, max_work));
}

std::optional<Conditions::Ref> Conditions::choose(Ref test, Ref yes, Ref no, size_t deadline) {
  if (yes == test) yes = always;
  if (no == test) no = never;
  if (test == always || yes == no) return yes;
  if (test == never) return no;
  if (yes == always && no == never) return test;
  const auto answer = [&]() -> Answer& { return answers_[hash(test, yes, no) & (answers_.size() - 1)]; };
  if (const Answer& old = answer(); old.test == test && old.yes == yes && old.no == no) return old.result;
  if (++work_ > deadline) return std::nullopt;

  const uint32_t top = std::max({nodes_[test].atom, nodes_[yes].atom, nodes_[no].atom});
  const auto given = [&](Ref ref, bool set) {
    return nodes_[ref].atom != top ? ref : set ? nodes_[ref].yes : nodes_[ref].no;
  };
  const auto high = choose(given(test, true), given(yes, true), given(no, true), deadline);
  if (!high) return std::nullopt;
  const auto low = choose(given(test, false), given(yes, false), given(no, false), deadline);
  if (!low) return std::nullopt;
  const Ref result = node({top, *high, *low});
  answer() = {test, yes, no, result};
  return result;
}

}  // namespace polymote::compiler

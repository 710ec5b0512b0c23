#include "support/grammar.hpp"

#include <algorithm>
#include <random>

namespace polymote::test {
namespace {

struct Depth {
  int statements = 2;
  int expressions = 3;
};

struct Expansion {
  void add(std::string_view pattern, size_t base, Depth depth) {
    size_t indent = base;
    for (size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] == '\n') {
        const size_t levels = std::min(pattern.find_first_not_of('>', at + 1), pattern.size()) - (at + 1);
        at += levels;
        indent = base + levels;
        text += '\n' + std::string(indent, ' ');
      } else if (pattern[at] != '$') {
        text += pattern[at];
      } else if (pattern[++at] == '#') {
        text += std::to_string(base);
      } else {
        add_rule(pattern[at], indent, depth);
      }
    }
  }

  void add_rule(char name, size_t indent, Depth depth) {
    const Rule& rule = grammar.at(name);
    int& left = name == 'S' || name == 'T' ? depth.statements : depth.expressions;
    const std::string_view choice = rule.choices[random() % (left > 0 ? rule.choices.size() : rule.leaves)];
    if (choice != "$S") --left;
    add(choice, indent, depth);
  }

  const Grammar& grammar;
  std::mt19937_64 random;
  std::string text = {};
};

}  // namespace

std::string expand(const Grammar& grammar, std::string_view pattern, uint64_t seed) {
  Expansion expansion{grammar, std::mt19937_64(seed)};
  expansion.add(pattern, 0, {});
  return std::move(expansion.text);
}

}  // namespace polymote::test

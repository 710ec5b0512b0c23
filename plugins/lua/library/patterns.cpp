#include "library/patterns.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <vector>

namespace polymote::lua {
namespace {

constexpr double quick_steps = 1e7;
constexpr int deepest = 256;  // Lua refuses a pattern as too complex before this

struct BadPattern {};

using End = std::optional<size_t>;

bool in_class(unsigned char letter, unsigned char name) {
  int found = 0;
  switch (std::tolower(name)) {
    case 'a': found = std::isalpha(letter); break;
    case 'c': found = std::iscntrl(letter); break;
    case 'd': found = std::isdigit(letter); break;
    case 'g': found = std::isgraph(letter); break;
    case 'l': found = std::islower(letter); break;
    case 'p': found = std::ispunct(letter); break;
    case 's': found = std::isspace(letter); break;
    case 'u': found = std::isupper(letter); break;
    case 'w': found = std::isalnum(letter); break;
    case 'x': found = std::isxdigit(letter); break;
    case 'z': found = letter == 0 ? 1 : 0; break;
    default: return letter == name;
  }
  return (found != 0) != (std::isupper(name) != 0);
}

/// `set` has its brackets.
bool in_set(unsigned char letter, std::string_view set) {
  const bool wanted = set[1] != '^';
  const auto byte = [&](size_t at) { return static_cast<unsigned char>(set[at]); };
  for (size_t at = wanted ? 1 : 2; at + 1 < set.size(); ++at) {
    if (set[at] == '%') {
      if (in_class(letter, byte(++at))) return wanted;
    } else if (set[at + 1] == '-' && at + 3 < set.size()) {
      if (byte(at) <= letter && letter <= byte(at + 2)) return wanted;
      at += 2;
    } else if (byte(at) == letter) {
      return wanted;
    }
  }
  return !wanted;
}

/// Removes what matches one letter from the front of the pattern.
std::string_view take_item(std::string_view& pattern) {
  size_t length = pattern[0] == '%' ? 2 : 1;
  if (pattern[0] == '[') {
    size_t at = pattern.starts_with("[^") ? 2 : 1;
    // The first member may be a bracket.
    for (const size_t first = at; at < pattern.size() && (at == first || pattern[at] != ']');) {
      at += pattern[at] == '%' ? 2 : 1;
    }
    length = at + 1;
  }
  if (length > pattern.size()) throw BadPattern();
  const std::string_view item = pattern.substr(0, length);
  pattern.remove_prefix(length);
  return item;
}

class Matcher {
 public:
  Matcher(std::string_view text, const std::function<void()>& poll) : text_(text), poll_(poll) {}

  /// Where a match that starts at `at` ends.
  End match(size_t at, std::string_view pattern, int depth = 0) {
    if (depth > deepest) throw BadPattern();
    poll_();
    while (!pattern.empty()) {
      if (pattern[0] == '(') return open_capture(at, pattern, depth);
      if (pattern[0] == ')') return close_capture(at, pattern.substr(1), depth);
      if (pattern == "$") return at == text_.size() ? End(at) : End();
      if (is_special(pattern)) {
        const End end = take_special(at, pattern);
        if (!end) return {};
        at = *end;
        continue;
      }

      const std::string_view item = take_item(pattern);
      const char repetition = pattern.empty() ? '\0' : pattern[0];
      const bool optional = repetition == '*' || repetition == '-' || repetition == '?';
      if (optional || repetition == '+') pattern.remove_prefix(1);
      if (!fits(at, item)) {
        if (!optional) return {};
      } else if (repetition == '?') {
        if (const End end = match(at + 1, pattern, depth + 1)) return end;
      } else if (repetition == '-') {
        return fewest(at, item, pattern, depth + 1);
      } else if (repetition == '*' || repetition == '+') {
        return most(repetition == '+' ? at + 1 : at, item, pattern, depth + 1);
      } else {
        ++at;
      }
    }
    return at;
  }

  void forget_captures() { captures_.clear(); }

 private:
  struct Capture {
    size_t begin = 0;
    End end;
    bool is_position = false;
  };

  bool fits(size_t at, std::string_view item) const {
    if (at >= text_.size()) return false;
    const auto letter = static_cast<unsigned char>(text_[at]);
    if (item[0] == '%') return in_class(letter, static_cast<unsigned char>(item[1]));
    return item[0] == '[' ? in_set(letter, item) : item[0] == '.' || item[0] == text_[at];
  }

  End fewest(size_t at, std::string_view item, std::string_view rest, int depth) {
    for (;; ++at) {
      if (const End end = match(at, rest, depth)) return end;
      if (!fits(at, item)) return {};
    }
  }

  End most(size_t least, std::string_view item, std::string_view rest, int depth) {
    size_t at = least;
    while (fits(at, item)) ++at;
    for (;; --at) {
      if (const End end = match(at, rest, depth)) return end;
      if (at == least) return {};
    }
  }

  End open_capture(size_t at, std::string_view pattern, int depth) {
    const bool is_position = pattern.starts_with("()");
    captures_.push_back({at, is_position ? End(at) : End(), is_position});
    const End end = match(at, pattern.substr(is_position ? 2 : 1), depth + 1);
    if (!end) captures_.pop_back();
    return end;
  }

  End close_capture(size_t at, std::string_view rest, int depth) {
    const auto open = std::find_if(captures_.rbegin(), captures_.rend(), [](const Capture& each) { return !each.end; });
    if (open == captures_.rend()) throw BadPattern();
    const auto index = static_cast<size_t>(captures_.rend() - open) - 1;
    captures_[index].end = at;
    const End end = match(at, rest, depth + 1);
    if (!end) captures_[index].end.reset();
    return end;
  }

  static bool is_special(std::string_view pattern) {
    return pattern.size() > 1 && pattern[0] == '%' &&
           (pattern[1] == 'b' || pattern[1] == 'f' || (pattern[1] >= '0' && pattern[1] <= '9'));
  }

  End take_special(size_t at, std::string_view& pattern) const {
    const char kind = pattern[1];
    pattern.remove_prefix(2);
    if (kind == 'b') return take_balance(at, pattern);
    if (kind == 'f') return take_frontier(at, pattern);
    const auto index = static_cast<size_t>(kind - '1');
    if (index >= captures_.size()) throw BadPattern();
    const auto& [begin, end, is_position] = captures_[index];
    if (!end) throw BadPattern();
    const std::string_view earlier = text_.substr(begin, *end - begin);
    return !is_position && text_.substr(at).starts_with(earlier) ? End(at + earlier.size()) : End();
  }

  End take_balance(size_t at, std::string_view& pattern) const {
    if (pattern.size() < 2) throw BadPattern();
    const char opening = pattern[0];
    const char closing = pattern[1];
    pattern.remove_prefix(2);
    if (at >= text_.size() || text_[at] != opening) return {};
    for (size_t open = 1; ++at < text_.size();) {
      if (text_[at] == closing) {
        if (--open == 0) return at + 1;
      } else if (text_[at] == opening) {
        ++open;
      }
    }
    return {};
  }

  End take_frontier(size_t at, std::string_view& pattern) const {
    if (!pattern.starts_with('[')) throw BadPattern();
    const std::string_view set = take_item(pattern);
    const auto letter = [&](size_t index) {
      return static_cast<unsigned char>(index < text_.size() ? text_[index] : 0);
    };
    return !in_set(letter(at - 1), set) && in_set(letter(at), set) ? End(at) : End();
  }

  std::string_view text_;
  const std::function<void()>& poll_;
  std::vector<Capture> captures_;
};

int64_t dry_run_plain(const Search& search, const std::function<void()>& poll) {
  if (search.pattern.empty()) return 1;
  for (size_t at = search.start; (at = search.text.find(search.pattern[0], at)) != std::string_view::npos; ++at) {
    if (search.text.substr(at).starts_with(search.pattern)) return 1;
    poll();
  }
  return 0;
}

}  // namespace

bool may_take_long(const Search& search) {
  const auto places = static_cast<double>(search.text.size() + 1);
  double steps = places * static_cast<double>(search.pattern.size());
  if (search.plain) return steps > quick_steps;
  // This takes some plain letters for repetitions, which errs on the safe side.
  char before = '\0';
  for (const char letter : search.pattern) {
    const bool scans = before == '%' && (letter == 'b' || (letter >= '1' && letter <= '9'));
    if (scans || letter == '*' || letter == '+' || letter == '-') steps *= places;
    if (letter == '?') steps *= 2;
    before = letter;
  }
  return steps > quick_steps;
}

int64_t dry_run(const Search& search, const std::function<void()>& poll) {
  if (search.start > search.text.size()) return 0;
  if (search.plain) return dry_run_plain(search, poll);
  const bool anchored = search.may_anchor && search.pattern.starts_with('^');
  const std::string_view pattern = search.pattern.substr(anchored ? 1 : 0);
  Matcher matcher(search.text, poll);
  int64_t matches = 0;
  try {
    End last;
    for (size_t at = search.start; at <= search.text.size() && matches < search.most_matches;) {
      matcher.forget_captures();
      const End end = matcher.match(at, pattern);
      if (end && end != last) {
        ++matches;
        last = end;
        at = *end;
      } else {
        ++at;
      }
      if (anchored) break;
    }
  } catch (const BadPattern&) {
    return matches;
  }
  return matches;
}

}  // namespace polymote::lua

#include "runtime/codegen/glsl/library.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "codegen/shaders.hpp"

namespace polymote::codegen::glsl {
namespace {

constexpr std::string_view prefix = "pm_";

/// In order, with repeats.
std::vector<std::string_view> names_in(std::string_view code) {
  std::vector<std::string_view> names;
  for (size_t at = code.find(prefix); at != std::string_view::npos; at = code.find(prefix, at + 1)) {
    names.push_back(code.substr(at, code.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_", at) - at));
  }
  return names;
}

/// Blank lines divide a file into paragraphs. Each defines the first name in it, and uses only those before it.
std::vector<std::string_view> all_paragraphs() {
  std::vector<std::string_view> paragraphs;
  for (std::string_view rest : {shaders::integers_glsl, shaders::floats_glsl}) {
    while (!rest.empty()) {
      const size_t length = std::min(rest.find("\n\n"), rest.size() - 1) + 1;
      paragraphs.push_back(rest.substr(0, length));
      rest.remove_prefix(std::min(length + 1, rest.size()));
    }
  }
  return paragraphs;
}

}  // namespace

std::string helpers_for(std::string_view code) {
  static const std::vector<std::string_view> paragraphs = all_paragraphs();
  const std::vector<std::string_view> called = names_in(code);
  std::set<std::string_view> wanted(called.begin(), called.end());
  std::string text;
  for (auto paragraph = paragraphs.rbegin(); paragraph != paragraphs.rend(); ++paragraph) {
    const std::vector<std::string_view> names = names_in(*paragraph);
    if (names.empty() || !wanted.contains(names.front())) continue;
    wanted.insert(names.begin(), names.end());
    text.insert(0, std::string(*paragraph) + '\n');
  }
  return text;
}

}  // namespace polymote::codegen::glsl

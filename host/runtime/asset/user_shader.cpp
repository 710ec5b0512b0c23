#include "runtime/asset/user_shader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/files/files.hpp"
#include "common/text/text.hpp"

namespace polymote {
namespace {

constexpr size_t max_shader_kib = 256;
constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Removes up to this many bytes from the front, and returns them.
std::string_view take(std::string_view& text, size_t bytes) {
  const std::string_view taken = text.substr(0, bytes);
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_any_of(std::string_view& text, std::string_view letters) {
  return take(text, text.find_first_not_of(letters));
}

/// A comment, a word, or one other byte.
std::string_view take_token(std::string_view& text) {
  if (text.starts_with("//")) return take(text, text.find('\n'));
  if (text.starts_with("/*")) return take(text, std::min(text.find("*/", 2), text.size()) + 2);
  return take(text, std::max<size_t>(text.find_first_not_of(word_letters), 1));
}

uint32_t line_after(std::string_view text) {
  return static_cast<uint32_t>(std::count(text.begin(), text.end(), '\n')) + 1;
}

}  // namespace

UserShader::UserShader(FileSystem& files, std::filesystem::path file, std::span<const Param> params)
    : file_(std::move(file)) {
  const std::string text = files.text(file_);
  if (text.size() > max_shader_kib << 10) {
    throw Error({file_.string()}, fmt::format("the shader is over the limit of {} KiB", max_shader_kib));
  }
  std::string body;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view token = take_token(rest);
    // In a double-byte code page a comment's last byte may be a backslash, which would join the next line to it.
    if (token.starts_with("//") && token.ends_with('\\') && static_cast<unsigned char>(token[token.size() - 2]) >= 0x80)
      continue;
    uses_time_ |= token == "time";
    std::string_view ahead = rest;
    if (token == "params") take_any_of(ahead, " \t");
    if (token != "params" || take(ahead, 1) != ".") {
      body += token;
      continue;
    }
    take_any_of(ahead, " \t");
    body += fmt::format("pm_params[{}]", element_for(take_any_of(ahead, word_letters), params, body));
    rest = ahead;
  }
  source_ = fmt::format("uniform float pm_params[{}];\n#line 1\n{}\n", std::max<size_t>(used_.size(), 1), body);
}

size_t UserShader::element_for(std::string_view name, std::span<const Param> params, std::string_view before) {
  const auto param = std::find_if(params.begin(), params.end(), [&](const Param& each) { return each.name == name; });
  if (param == params.end()) {
    std::vector<std::string_view> names;
    for (const Param& each : params) names.push_back(each.name);
    const std::string advice = did_you_mean(name, names);
    throw Error({file_.string(), line_after(before)}, fmt::format("the effect has no param '{}'{}", printable(name),
                                                                  advice.empty() ? "; add it to [params]" : advice));
  }
  const auto index = static_cast<size_t>(param - params.begin());
  const auto element = static_cast<size_t>(std::find(used_.begin(), used_.end(), index) - used_.begin());
  if (element == used_.size()) used_.push_back(index);
  return element;
}

}  // namespace polymote

#include "runtime/asset/user_shader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/files/files.hpp"
#include "common/text/shader_lines.hpp"
#include "common/text/text.hpp"
#include "runtime/asset/glsl_tokens.hpp"
#include "runtime/asset/shader_inputs.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;
using glsl::take;
using glsl::take_any_of;
using glsl::take_token;
using glsl::word_letters;

constexpr size_t max_shader_kib = 256;
constexpr size_t max_includes = 64;

uint32_t line_after(std::string_view text) {
  return static_cast<uint32_t>(std::count(text.begin(), text.end(), '\n')) + 1;
}

/// Whether `word` is next, after any spaces. If so, it is removed with the spaces after it.
bool take_word(std::string_view& text, std::string_view word) {
  std::string_view ahead = text;
  take_any_of(ahead, " \t");
  if (take_token(ahead) != word) return false;
  take_any_of(ahead, " \t");
  text = ahead;
  return true;
}

}  // namespace

class UserShader::Preprocessor {
 public:
  Preprocessor(UserShader& shader, FileSystem& files, std::span<const Param> params, const SearchPath& paths)
      : shader_(shader), files_(files), params_(params), paths_(paths) {}

  void append(const fs::path& file) {
    const std::string text = files_.text(file);
    if (text.size() > max_shader_kib << 10) {
      throw Error({file.string()}, fmt::format("the shader is over the limit of {} KiB", max_shader_kib));
    }
    const auto number = static_cast<uint32_t>(seen_.size());
    seen_.insert(normal_path(file));
    if (number > 0)
      body += shader_file_mark(number) + printable(file.string(), 4096) + shader_line_directive(number, 1);

    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view token = take_token(rest);
      const auto here = [&] { return Location{file.string(), line_after({text.data(), token.data()})}; };
      shader_.uses_time_ |= token == "time";
      if (token == "#" && take_word(rest, "include")) {
        include(rest, here());
        body += shader_line_directive(number, here().line);
      } else if (token == "params" && take_word(rest, ".")) {
        body += fmt::format("pm_params[{}]", element_for(take_any_of(rest, word_letters), here));
      } else if (!would_join_lines(token)) {
        body += token;
      }
    }
  }

  std::string body;

 private:
  /// In a double-byte code page a comment's last byte may be a backslash, which would join the next line to it.
  static bool would_join_lines(std::string_view token) {
    return token.starts_with("//") && token.ends_with('\\') &&
           static_cast<unsigned char>(token[token.size() - 2]) >= 0x80;
  }

  /// `rest` starts at the file's name.
  void include(std::string_view& rest, const Location& where) {
    const size_t end = rest.find_first_of("\"\n", 1);
    if (!rest.starts_with('"') || end == std::string_view::npos || rest[end] != '"')
      throw Error(where, R"(write it as #include "file.glsl")");
    std::string name(take(rest, end + 1).substr(1, end - 1));
    std::ranges::replace(name, '\\', '/');
    const fs::path found = find(name, where);
    if (seen_.contains(normal_path(found))) return;
    if (seen_.size() > max_includes) throw Error(where, fmt::format("a shader can include {} files", max_includes));
    append(found);
  }

  fs::path find(const std::string& name, const Location& where) {
    std::vector<SearchFolder> folders{{fs::path(where.file).parent_path(), {shader_.file_.string()}}};
    folders.insert(folders.end(), paths_.begin(), paths_.end());
    const auto may_read = [&](const fs::path& file) {
      return is_inside(file, shader_.file_.parent_path()) ||
             std::ranges::any_of(paths_, [&](const SearchFolder& folder) { return is_inside(file, folder.path); });
    };
    for (const SearchFolder& folder : folders) {
      fs::path file = files_.resolve((folder.path / name).lexically_normal());
      if (!may_read(file)) continue;
      files_.check_links(file, folder.named_at);
      if (files_.holds(file)) return file;
    }
    throw Error(where, fmt::format("there is no '{}' in or below the shader's folder, or in the effect's 'paths'",
                                   printable(name)));
  }

  template <class Here>
  size_t element_for(std::string_view name, Here here) {
    const auto param = std::ranges::find(params_, name, &Param::name);
    if (param == params_.end()) {
      std::vector<std::string_view> names;
      for (const Param& each : params_) names.push_back(each.name);
      const std::string advice = did_you_mean(name, names);
      throw Error(here(), fmt::format("the effect has no param '{}'{}", printable(name),
                                      advice.empty() ? "; add it to [params]" : advice));
    }
    std::vector<size_t>& used = shader_.used_;
    const auto index = static_cast<size_t>(param - params_.begin());
    const auto element = static_cast<size_t>(std::ranges::find(used, index) - used.begin());
    if (element == used.size()) used.push_back(index);
    return element;
  }

  UserShader& shader_;
  FileSystem& files_;
  std::span<const Param> params_;
  const SearchPath& paths_;
  FileSet seen_;
};

UserShader::UserShader(FileSystem& files, const EmitterDescription& emitter, std::span<const Param> params)
    : file_(emitter.look.shader) {
  Preprocessor preprocessor(*this, files, params, emitter.paths);
  preprocessor.append(file_);
  ShaderInputs inputs = resolve_shader_inputs(preprocessor.body, emitter);
  attributes_ = std::move(inputs.attributes);
  reads_ = inputs.reads;
  source_ = fmt::format("uniform float pm_params[{}];\n{}#line 1\n{}\n", std::max<size_t>(used_.size(), 1),
                        inputs.declarations, inputs.body);
}

}  // namespace polymote

#include "runtime/asset/shader_inputs.hpp"

#include <fmt/core.h>
#include <polymote/draw_list.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "asset/shaders.hpp"
#include "common/text/names.hpp"
#include "common/text/shader_lines.hpp"
#include "runtime/asset/glsl_tokens.hpp"

namespace polymote {
namespace {

/// A name that a shader may use, and what stands in its place.
struct ShaderInput {
  std::string_view name;
  std::string_view replacement;
  uint32_t reads = 0;
};

constexpr std::array<std::string_view, 6> particle_members{"uv", "color", "age", "progress", "random", "time"};

constexpr std::array<ShaderInput, 7> added_members{{{"position", "pm_position()", PM_READS_PLACE},
                                                    {"x", "pm_position().x", PM_READS_PLACE},
                                                    {"y", "pm_position().y", PM_READS_PLACE},
                                                    {"z", "pm_position().z", PM_READS_PLACE},
                                                    {"fragment_position", "pm_fragment_position()", PM_READS_PLACE},
                                                    {"screen_uv", "pm_screen_uv()", PM_READS_PLACE},
                                                    {"depth", "pm_depth()", PM_READS_PLACE}}};

constexpr std::array<ShaderInput, 4> added_functions{
    {{"scene_color", "pm_scene_color_at", PM_READS_PLACE | PM_READS_SCENE_COLOR},
     {"scene_depth", "pm_scene_depth_at", PM_READS_PLACE | PM_READS_SCENE_DEPTH},
     {"noise", "pm_noise"},
     {"curl", "pm_curl"}}};

/// One that is neither a space nor a comment.
struct ShaderToken {
  std::string_view text;
  uint32_t line = 0;       // as a driver would report it
  uint32_t directive = 0;  // which one it is in, from 1; or else 0
};

std::vector<ShaderToken> tokens_of_shader(std::string_view source) {
  std::vector<ShaderToken> tokens;
  uint32_t line = 1;
  uint32_t directives = 0;
  bool in_directive = false;
  while (!source.empty()) {
    const std::string_view text = glsl::take_token(source);
    line += static_cast<uint32_t>(std::ranges::count(text, '\n'));
    if (text == "\n" && in_directive && tokens.back().text != "\\") {
      in_directive = false;
      const std::string_view last = tokens.back().text;
      if (tokens.size() > 1 && tokens[tokens.size() - 2].text == "line")
        std::from_chars(last.data(), last.data() + last.size(), line);
    }
    if (static_cast<unsigned char>(text[0]) <= ' ' || text.starts_with("//") || text.starts_with("/*")) continue;
    if (text == "#" && !std::exchange(in_directive, true)) ++directives;
    if (!tokens.empty() && tokens.back().text == "\\") tokens.pop_back();
    tokens.push_back({text, line, in_directive ? directives : 0});
  }
  return tokens;
}

class InputResolver {
 public:
  InputResolver(std::string_view source, const EmitterDescription& emitter)
      : source_(source), copied_(source.data()), emitter_(emitter), tokens_(tokens_of_shader(source)) {}

  ShaderInputs resolve() && {
    find_own_names();
    for (size_t index = 0; index < tokens_.size(); ++index) {
      if (tokens_[index].directive == 0) follow_scopes(index);
      if (!is_word(tokens_[index].text) || before(index) == ".") continue;
      if (is_declared_at(index)) {
        visit_declaration(index);
      } else if (!(text(index + 1) == "." && visit_member(index))) {
        visit_name(index);
      }
    }
    result_.body.append(copied_, source_.data() + source_.size());
    declare();
    return std::move(result_);
  }

 private:
  struct Variable {
    std::string_view name;
    int blocks;  // that are open round it
    bool hides_particle;
  };

  static bool is_word(std::string_view token) { return token.find_first_of(glsl::word_letters) == 0; }

  std::string_view text(size_t index) const { return index < tokens_.size() ? tokens_[index].text : ""; }
  /// Empty across the start or the end of a directive.
  std::string_view before(size_t index, size_t back = 1) const {
    return index >= back && tokens_[index - back].directive == tokens_[index].directive ? text(index - back) : "";
  }

  /// A name that follows another, such as a type or `define`, is being declared.
  bool is_declared_at(size_t index) const {
    const std::string_view type = before(index);
    return type == "]" || (is_word(type) && type != "return" && type != "else" && type != "case" && type != "do" &&
                           before(index, 2) != "define");
  }

  void find_own_names() {
    for (size_t index = 0; index < tokens_.size(); ++index) {
      const std::string_view name = text(index);
      if (before(index) != "." && text(index + 1) != "." && text(index + 1) != "(") own_variables_.insert(name);
      if (!is_declared_at(index)) continue;
      const std::string_view type = before(index);
      if (type == "sampler2D") own_samplers_.insert(name);
      if (text(index + 1) == "(" || type == "define" || type == "struct") own_functions_.insert(name);
      if (type == "Particle") is_particle_[name] = false;
    }
  }

  /// What is declared in brackets, as a parameter or a loop's variable is, belongs to the block or the statement after.
  void note_variable(std::string_view name, std::string_view type) {
    if (const auto found = is_particle_.find(name); found != is_particle_.end())
      in_scope_.push_back({name, blocks_ + (brackets_ > 0 ? 1 : 0), std::exchange(found->second, type == "Particle")});
  }

  void follow_scopes(size_t index) {
    const std::string_view token = text(index);
    blocks_ += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    brackets_ = token == "{" ? 0 : brackets_ + static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (brackets_ > 0) return;
    if (token == ";" || token == "{" || token == "}") {
      list_type_ = {};
      for (; !in_scope_.empty() && in_scope_.back().blocks > blocks_; in_scope_.pop_back())
        is_particle_[in_scope_.back().name] = in_scope_.back().hides_particle;
    } else if (is_word(token) && is_declared_at(index)) {
      list_type_ = before(index);
    } else if (before(index) == "," && !list_type_.empty()) {
      note_variable(token, list_type_);
    }
  }

  /// `uniform sampler2D NAME;` is another way to name one of the emitter's textures.
  void visit_declaration(size_t index) {
    const std::string_view name = text(index);
    note_variable(name, before(index));
    const auto texture = index_named(emitter_.look.textures, name);
    if (!texture || before(index) != "sampler2D" || before(index, 2) != "uniform") return;
    samplers_.insert(name);
    replace(index, index, texture_name(*texture));
  }

  /// For `OWNER.MEMBER`. Returns whether it was replaced.
  bool visit_member(size_t index) {
    const std::string_view owner = text(index);
    const std::string_view member = text(index + 2);
    std::optional<std::string> replacement;
    if (owner == "textures" && !own_variables_.contains(owner)) {
      replacement = texture_name(required(emitter_.look.textures, index + 2, "texture"));
    } else if (owner == "attributes" && !own_variables_.contains(owner)) {
      replacement = attribute_call(required(emitter_.attributes, index + 2, "attribute"));
    } else if (means_particle(owner, member) && std::ranges::count(particle_members, member) == 0) {
      replacement = added_member(member);
    }
    if (replacement) replace(index, index + 2, *replacement);
    return replacement.has_value();
  }

  /// The declaration that is in scope decides. A macro may be used in another scope, so a member that can be neither a
  /// swizzle nor the shader's own is a particle's in any case.
  bool means_particle(std::string_view owner, std::string_view member) const {
    const auto found = is_particle_.find(owner);
    if (found == is_particle_.end()) return false;
    const bool is_swizzle = member.size() <= 4 && member.find_first_not_of("xyzwrgbastpq") == std::string_view::npos;
    return found->second || (!is_swizzle && !own_variables_.contains(member));
  }

  std::optional<std::string> added_member(std::string_view member) {
    if (const auto attribute = index_named(emitter_.attributes, member)) return attribute_call(*attribute);
    const auto* const added = std::ranges::find(added_members, member, &ShaderInput::name);
    if (added == added_members.end()) return std::nullopt;
    result_.reads |= added->reads;
    return std::string(added->replacement);
  }

  void visit_name(size_t index) {
    const std::string_view name = text(index);
    if (text(index + 1) == "(") {
      const auto* const added = std::ranges::find(added_functions, name, &ShaderInput::name);
      if (added == added_functions.end() || own_functions_.contains(name)) return;
      result_.reads |= added->reads;
      uses_noise_ |= added->reads == 0;
      replace(index, index, added->replacement);
    } else if (const auto texture = index_named(emitter_.look.textures, name); texture) {
      const bool is_looked_up =
          before(index) == "(" && (before(index, 2).starts_with("texture") || before(index, 2) == "texelFetch");
      if (samplers_.contains(name) || (is_looked_up && text(index + 1) == "," && !own_samplers_.contains(name)))
        replace(index, index, texture_name(*texture));
    }
  }

  template <class Named>
  size_t required(const std::vector<Named>& items, size_t index, std::string_view role) const {
    if (const auto found = index_named(items, text(index))) return *found;
    const Location where = shader_location(source_, emitter_.look.shader.c_str(), tokens_[index - 1].line);
    if (!items.empty()) throw Error(where, "this emitter has " + none_named(items, text(index), role));
    throw Error(where,
                fmt::format("this emitter has no {0} '{1}'; add it to its '{0}s'", role, printable(text(index))));
  }

  static std::string texture_name(size_t texture) { return fmt::format("pm_texture_{}", texture); }

  std::string attribute_call(size_t attribute) {
    std::vector<size_t>& used = result_.attributes;
    const auto slot = static_cast<size_t>(std::ranges::find(used, attribute) - used.begin());
    if (slot == used.size()) used.push_back(attribute);
    return fmt::format("pm_attribute({})", slot);
  }

  /// From one token to another. The spaces and comments between them are kept, for the sake of their lines.
  void replace(size_t first, size_t last, std::string_view replacement) {
    for (size_t index = first; index <= last; ++index) {
      const std::string_view token = tokens_[index].text;
      result_.body.append(copied_, token.data()).append(index == first ? replacement : "");
      copied_ = token.data() + token.size();
    }
  }

  void declare() {
    std::string& text = result_.declarations;
    for (size_t index = 0; const NamedTexture& texture : emitter_.look.textures) {
      if (!samplers_.contains(texture.name)) text += fmt::format("uniform sampler2D {};\n", texture_name(index));
      ++index;
    }
    if (!result_.attributes.empty()) text += "float pm_attribute(int slot);\n";
    if ((result_.reads & PM_READS_PLACE) != 0)
      text += "vec3 pm_position();\nvec3 pm_fragment_position();\nvec2 pm_screen_uv();\nfloat pm_depth();\n";
    const auto declare_scene = [&](const char* type, const char* what) {
      text += fmt::format(
          "{0} pm_scene_{1}_at(vec2 uv);\n{0} pm_scene_{1}_at() {{ return pm_scene_{1}_at(pm_screen_uv()); }}\n", type,
          what);
    };
    if ((result_.reads & PM_READS_SCENE_COLOR) != 0) declare_scene("vec3", "color");
    if ((result_.reads & PM_READS_SCENE_DEPTH) != 0) declare_scene("float", "depth");
    if (uses_noise_) text += asset::shaders::noise_glsl;
  }

  std::string_view source_;
  const char* copied_;  // the body has all before this
  const EmitterDescription& emitter_;
  std::vector<ShaderToken> tokens_;
  std::set<std::string_view> own_functions_;      // with its macros and structs
  std::set<std::string_view> own_variables_;      // every name that stands alone, as one does where it is declared
  std::map<std::string_view, bool> is_particle_;  // in this scope, for all names that ever are one
  std::vector<Variable> in_scope_;                // those with such names, the innermost last
  int blocks_ = 0;                                // that are open
  int brackets_ = 0;
  std::string_view list_type_;  // of this statement, if it declares variables
  std::set<std::string_view> own_samplers_;
  std::set<std::string_view> samplers_;  // those of them that are the emitter's textures
  bool uses_noise_ = false;
  ShaderInputs result_;
};

}  // namespace

ShaderInputs resolve_shader_inputs(std::string_view source, const EmitterDescription& emitter) {
  return InputResolver(source, emitter).resolve();
}

}  // namespace polymote

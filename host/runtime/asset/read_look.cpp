#include "runtime/asset/read_look.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "runtime/asset/data/model.hpp"

namespace polymote {
namespace {

constexpr Limits reach{0, 1e6};
constexpr Limits cells_a_side{1, 256};
constexpr Limits frame_rate{-1e4, 1e4};
constexpr Limits distortion_limits{-10, 10};
/// With the emitter's own, they fill the textures of a mix.
constexpr size_t max_shader_textures = 7;

Flipbook read_flipbook(const Setting& setting) {
  TableReader table(setting);
  Flipbook book;
  book.columns = static_cast<uint32_t>(table.count("columns", book.columns, cells_a_side));
  book.rows = static_cast<uint32_t>(table.count("rows", book.rows, cells_a_side));
  const uint32_t cells = book.columns * book.rows;
  book.frames = static_cast<uint32_t>(table.count("frames", cells, {1, static_cast<double>(cells)}));
  book.rate = table.number("rate", book.rate, frame_rate);
  book.over_life = table.boolean("over_life", book.over_life);
  book.blend = table.boolean("blend", book.blend);
  table.finish();
  if (book.over_life && book.rate != 0) {
    throw Error(setting.where, "a flipbook plays at a 'rate' or 'over_life', not both; remove one");
  }
  return book;
}

/// "n.png", or { image = "n.png", srgb = false }.
NamedTexture read_named_texture(FileSystem& files, const Setting& setting) {
  check_identifier(setting.key, setting.where, "texture");
  if (setting.kind != Setting::Kind::table) return {setting.key, read_texture(files, setting), setting.where};
  TableReader table(setting);
  const Setting* image = table.find("image", texture_key());
  const bool is_color = table.boolean("srgb", true);
  table.finish();
  if (image == nullptr) throw Error(setting.where, R"(a texture needs an 'image', as in { image = "n.png" })");
  return {setting.key, read_texture(files, *image), image->where, is_color};
}

void read_shader_textures(FileSystem& files, TableReader& emitter, Look& look) {
  KeyInfo entry = texture_key();
  entry.examples = {R"("smoke")"};
  for (const Setting& setting : emitter.table("textures", max_shader_textures, entry)) {
    if (look.shader.empty())
      throw Error(setting.where, "only a shader reads 'textures'; add a 'shader', or use 'texture'");
    look.textures.push_back(read_named_texture(files, setting));
  }
}

void read_distortion(TableReader& emitter, Look& look) {
  look.distortion = emitter.number("distortion", look.distortion, distortion_limits);
  if (const Setting* given = emitter.find("distortion"); given != nullptr && look.blend != Blend::distort)
    throw Error(given->where, R"('distortion' is the strength of blend = "distort"; add that, or remove it)");
}

void read_alignment(TableReader& emitter, Look& look) {
  const Setting* beam = emitter.find("beam");
  if (look.mesh) look.align = Align::oriented;
  look.align = emitter.word("align", beam != nullptr ? Align::beam : look.align,
                            {"camera", "velocity", "flat", "beam", "oriented"});
  if (beam != nullptr && look.align != Align::beam)
    throw Error(beam->where, "'beam' draws ribbons in place of sprites; remove it, or remove 'align'");
  if (const Setting* flipbook = emitter.find("flipbook"); flipbook != nullptr && look.align == Align::beam) {
    throw Error(flipbook->where,
                "a beam has one texture from end to end; remove the 'flipbook', or animate a 'shader'");
  }
  if (const Setting* stretch =
          emitter.find("stretch", {.form = Form::number, .limits = reach, .fallback = number_value(0)})) {
    look.stretch = stretch->number(reach);
    if (look.align != Align::velocity) {
      throw Error(stretch->where, R"('stretch' draws a sprite out along its velocity; add align = "velocity")");
    }
  }
}

KeyInfo mesh_key() {
  return {.form = Form::file, .words = {"cube", "sphere"}, .extensions = ".glb .gltf .obj", .examples = {R"("cube")"}};
}

void read_particle_mesh(FileSystem& files, TableReader& emitter, Look& look) {
  const Setting* mesh = emitter.find("mesh", mesh_key());
  if (mesh == nullptr) return;
  look.mesh = read_model(files, *mesh, !look.has_own_texture);
  look.mesh_radius = look.mesh->radius();
  look.mesh_where = mesh->where;
}

/// A mesh of glass or ice would be solid if it were opaque, or not there at all.
Blend usual_blend_of(const Model& mesh) {
  const auto is_translucent = [](const pm_mesh_vertex& vertex) { return vertex.color[3] < 0.9F; };
  return std::ranges::all_of(mesh.vertices, is_translucent) ? Blend::alpha : Blend::opaque;
}

/// Refuses the keys that a mesh, lighting or an opaque blend would leave without effect.
void check_solid_look(TableReader& emitter, const Look& look) {
  const auto refuse = [&](bool wrong, std::string_view key, const char* message) {
    if (wrong) throw Error(emitter.find(key)->where, message);
  };
  const bool beam = look.align == Align::beam;
  refuse(look.mesh && beam, "mesh", "a beam draws ribbons in place of meshes; remove the 'mesh', or the beam");
  refuse(look.mesh && look.stretch > 0, "stretch", "only sprites stretch; set p.aspect to lengthen a mesh");
  refuse(look.mesh && look.pivot != Look().pivot, "pivot", "a mesh's pivot is its origin; move that in its file");
  refuse(look.lit && beam, "lit", "a beam has no surface to light; remove 'lit'");
  refuse(look.lit && look.blend == Blend::distort, "lit", "a distorting particle has no colour to light; remove 'lit'");
  refuse(look.soft > 0 && look.blend == Blend::opaque && !beam, "soft",
         R"(an opaque particle cannot fade; remove 'soft', or set blend = "alpha")");
}

void read_order(TableReader& emitter, Look& look) {
  const Setting* group = emitter.find("sort_group", {.form = Form::text});
  look.sort =
      emitter.word("sort", group != nullptr ? Sort::depth : look.sort, {"none", "depth", "birth", "reverse_birth"});
  if (group == nullptr) return;
  look.sort_group = group->string();
  if (look.sort_group.empty()) group->refuse("at least one character");
  if (look.sort == Sort::none) throw Error(group->where, R"(a 'sort_group' needs a 'sort' other than "none")");
}

}  // namespace

Look read_look(FileSystem& files, TableReader& emitter, std::span<const Attribute> attributes) {
  Look look;
  if (const Setting* texture = emitter.find("texture", texture_key())) {
    look.texture = read_texture(files, *texture);
    look.texture_where = texture->where;
    look.has_own_texture = true;
  }
  read_particle_mesh(files, emitter, look);
  look.filter = emitter.word("filter", look.filter, {"linear", "nearest"});
  if (const Setting* flipbook = emitter.find_table("flipbook", "{ columns = 2, rows = 2, over_life = true }"))
    look.flipbook = read_flipbook(*flipbook);
  if (const Setting* shader = emitter.find("shader", {.form = Form::file, .extensions = ".frag .glsl"})) {
    look.shader = shader->path(files).lexically_normal();
    files.require(look.shader, "shader", shader->where);
  }
  read_shader_textures(files, emitter, look);
  look.lit = emitter.boolean("lit", look.lit);
  look.blend =
      emitter.word("blend", look.mesh ? usual_blend_of(*look.mesh) : look.blend,
                   {"alpha", "additive", "premultiplied", "opaque", "multiply", "screen", "subtract", "distort"});
  read_distortion(emitter, look);
  look.soft = emitter.number("soft", look.soft, reach);
  read_alignment(emitter, look);
  look.pivot = emitter.pair("pivot", look.pivot, {-100, 100});
  look.depth_bias = emitter.number("depth_bias", look.depth_bias, {-reach.max, reach.max});
  read_order(emitter, look);
  check_solid_look(emitter, look);
  emitter.section("over life");
  look.size_over_life = read_number_curve(emitter, "size_over_life", {-reach.max, reach.max});
  look.color_over_life = read_color_curve(emitter, "color_over_life");
  look.alpha_over_life = read_number_curve(emitter, "alpha_over_life", zero_to_one);
  emitter.section("ribbons");
  look.trail = read_trail(files, emitter);
  std::vector<std::string_view> names;
  for (const Attribute& attribute : attributes) names.emplace_back(attribute.name);
  look.beam = read_beam(emitter, names);
  return look;
}

}  // namespace polymote

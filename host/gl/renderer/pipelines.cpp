#include "gl/renderer/pipelines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>

#include "common/text/shader_lines.hpp"
#include "common/text/text.hpp"
#include "gl/shaders.hpp"
#include "renderer/shaders.hpp"

namespace polymote::renderer {
namespace {

static_assert(PM_ALIGN_VELOCITY == 1 && PM_ALIGN_FLAT == 2 && PM_ALIGN_ORIENTED == 4, "as in sprite.vert");

/// The last mipmap level at which each of these cells is still a whole number of texels, or -1.
int last_whole_level(uint32_t texels, uint32_t cells) {
  if (cells == 1) return 32;
  return texels % cells == 0 ? std::countr_zero(texels / cells) : -1;
}

/// A flipbook cell's width and height; the last mipmap level that keeps cells apart, and the last that may be used.
glm::vec4 cell_filtering(const pm_material& part) {
  const pm_texture& texture = *part.texture;
  const glm::vec2 cell = glm::vec2(texture.width, texture.height) / glm::vec2(part.columns, part.rows);
  if (texture.nearest) return {cell, 0, 0};
  const int whole =
      std::min(last_whole_level(texture.width, part.columns), last_whole_level(texture.height, part.rows));
  // Past that level a margin is lost at each edge, so a cell must keep enough texels to spare it.
  constexpr float fewest_texels = 10;
  return {cell, whole, std::max({whole, static_cast<int>(std::log2(std::min(cell.x, cell.y) / fewest_texels)), 0})};
}

std::string feature_switches(std::span<const pm_material* const> parts, size_t images) {
  // Mixes that differ only in their number of parts share a program.
  const size_t room = parts.size() > 1 ? PM_MAX_PARTS : 1;
  std::string text = fmt::format("#define PM_PARTS {}\n#define PM_IMAGES {}\n#define PM_EACH_IMAGE", room, images);
  for (size_t image = 0; image < images; ++image) text += fmt::format(" PM_FETCH({})", image);
  const auto define = [&](const char* name, auto test) {
    const auto passes = [&](const pm_material* part) { return test(*part); };
    text += fmt::format("\n#define PM_{} {:d}", name, std::ranges::any_of(parts, passes));
  };
  define("FLIPBOOK", [](const pm_material& part) { return part.columns * part.rows > 1; });
  define("CROSS_FADE", [](const pm_material& part) { return part.cross_fade; });
  define("VELOCITY", [](const pm_material& part) { return part.align == PM_ALIGN_VELOCITY; });
  define("FLAT", [](const pm_material& part) { return part.align == PM_ALIGN_FLAT; });
  define("ORIENTED", [](const pm_material& part) { return part.align == PM_ALIGN_ORIENTED; });
  define("PIVOT", [](const pm_material& part) { return part.pivot[0] != 0 || part.pivot[1] != 0; });
  define("BIAS", [](const pm_material& part) { return part.depth_bias != 0; });
  define("SOFT", [](const pm_material& part) { return part.soft > 0; });
  define("MESH", [](const pm_material& part) { return part.mesh != nullptr; });
  define("LIT", [](const pm_material& part) { return part.lit; });
  define("OPAQUE", [](const pm_material& part) { return part.blend == PM_BLEND_OPAQUE; });
  define("DOT", [](const pm_material& part) { return part.cross_section; });
  define("PLANE", [](const pm_material& part) { return part.in_plane; });
  define("COVERS", [](const pm_material& part) {
    const bool sums =
        part.blend == PM_BLEND_ADDITIVE || part.blend == PM_BLEND_SUBTRACT || part.blend == PM_BLEND_DISTORT;
    return part.align == PM_ALIGN_BEAM && !sums;
  });
  define("MULTIPLY", [](const pm_material& part) { return part.blend == PM_BLEND_MULTIPLY; });
  define("SCREEN", [](const pm_material& part) { return part.blend == PM_BLEND_SCREEN; });
  define("SUBTRACT", [](const pm_material& part) { return part.blend == PM_BLEND_SUBTRACT; });
  define("DISTORT", [](const pm_material& part) { return part.blend == PM_BLEND_DISTORT; });
  define("SRGB", [](const pm_material& part) { return part.srgb; });
  define("NEAREST", [](const pm_material& part) { return part.texture->nearest; });
  define("PLACE", [](const pm_material& part) { return (part.shader_reads & PM_READS_PLACE) != 0; });
  define("ATTRIBUTES", [](const pm_material& part) { return part.attribute_count > 0; });
  return text + "\n";
}

/// The first error in a driver's log. Its heading is "0:12(5): error: " (Mesa), "0(12) : error C1008: " (NVIDIA) or
/// "ERROR: 0:12: ".
Diagnostic first_error(std::string_view log, const pm_material& shaded) {
  std::string message(log);
  while (!log.empty()) {
    const std::string entry(take_line(log));
    const size_t error = lower_case(entry).find("error");
    if (error == std::string::npos || lower_case(entry).find("warning") < error) continue;
    message = entry;
    break;
  }
  if (message.starts_with("ERROR: ")) message.erase(0, message.find(' ') + 1);
  unsigned line = 0;
  int heading = 0;
  std::sscanf(message.c_str(), "%*u%*1[:(]%9u%*[0123456789(): ]%n", &line, &heading);
  message.erase(0, heading);
  if (const size_t colon = message.find(": "); colon != std::string::npos && message.find("error") < colon) {
    message.erase(0, colon + 2);
  }
  // NVIDIA's linker gives the line of the call, which is not in the user's file.
  if (message.find(line == 0 ? "shade'" : "undefined function \"vec4 shade(") != std::string::npos) {
    return {.where = {shaded.shader_file}, .message = "the shader must define vec4 shade(Particle p)"};
  }
  constexpr size_t longest = 400;
  return {.where = shader_location(shaded.shader, shaded.shader_file, line), .message = printable(message, longest)};
}

}  // namespace

void Pipeline::use(const pm_draw_command& command) const {
  program->use();
  constexpr std::array<GLint, PM_MAX_PART_TEXTURES> units{0, 1, 2, 3, 4, 5, 6, 7};
  const size_t images = textures.size() - shader_textures;
  glUniform1iv(program->find("pm_images"), static_cast<GLsizei>(images), units.data());
  for (size_t index = 0; index < shader_textures; ++index)
    program->set(fmt::format("pm_texture_{}", index).c_str(), static_cast<int>(images + index));
  for (unsigned unit = 0; unit < textures.size(); ++unit) gl::bind_texture(unit, *textures[unit]);
  program->set("pm_parts", parts);
  program->set("pm_placings", placings);
  if (lit_parts != 0) program->set("pm_lit_parts", static_cast<int>(lit_parts));
  program->set("pm_time", command.time);
  if (command.material->blend == PM_BLEND_DISTORT) program->set("pm_distortion", command.material->distortion);
  if (command.params != nullptr)
    glUniform1fv(program->find("pm_params"), static_cast<GLsizei>(param_count), command.params);
}

const Pipeline& Pipelines::get(const pm_material& material) {
  const auto known = pipelines_.find(material.id);
  return (known != pipelines_.end() ? known : pipelines_.emplace(material.id, make(material)).first)->second;
}

void Pipelines::release_unused() {
  std::erase_if(pipelines_, [&](const auto& entry) { return !pm_has_material(host_, entry.first); });
  std::erase_if(textures_, [](const auto& entry) { return entry.second.expired(); });
  std::erase_if(meshes_, [](const auto& entry) { return entry.second.expired(); });
}

Pipeline Pipelines::make(const pm_material& material) {
  Pipeline made;
  const std::span parts(material.parts, material.part_count);
  const pm_material* shaded = nullptr;
  for (const pm_material* part : parts) {
    const std::shared_ptr<const gl::Object> texture = upload(*part->texture);
    const auto image = std::ranges::find(made.textures, texture) - made.textures.begin();
    if (image == std::ssize(made.textures)) made.textures.push_back(texture);
    if (*part->shader != '\0') shaded = part;
    made.parts.emplace_back(part->blend != PM_BLEND_ADDITIVE, part->blend != PM_BLEND_PREMULTIPLIED, shaded == part,
                            image);
    made.parts.emplace_back(part->align, part->stretch, part->soft, 0);
    made.parts.emplace_back(part->columns, part->rows, part->frames, part->cross_fade);
    made.parts.push_back(cell_filtering(*part));
    made.placings.emplace_back(part->pivot[0], part->pivot[1], part->depth_bias, 0);
    made.reads_depth |=
        part->soft > 0 || part->blend == PM_BLEND_DISTORT || (part->shader_reads & PM_READS_SCENE_DEPTH) != 0;
    made.reads_color |= (part->shader_reads & PM_READS_SCENE_COLOR) != 0;
    made.reads_place |= (part->shader_reads & PM_READS_PLACE) != 0;
    made.attribute_count += part->attribute_count;
    made.param_count += part->param_count;
  }
  for (size_t part = 0; part < parts.size(); ++part) made.lit_parts |= static_cast<uint32_t>(parts[part]->lit) << part;
  if (material.mesh != nullptr) upload(*material.mesh, made);

  using namespace shaders;
  const std::string features = feature_switches(parts, made.textures.size());
  if (shaded != nullptr) {
    made.shader_textures = shaded->shader_texture_count;
    for (const pm_texture* texture : std::span(shaded->shader_textures, made.shader_textures))
      made.textures.push_back(upload(*texture));
  }
  const bool ribbons = material.kind == PM_DRAW_RIBBONS;
  const char* const passed = ribbons ? ribbon_glsl : sprite_glsl;
  const auto compile = [&](gl::ProgramCache::Pieces users) {
    const std::string head = fmt::format("{}#define PM_SHADER {:d}\n{}", features, users.size() > 0, material_glsl);
    made.program =
        programs_.get({head.c_str(), "#define PM_PASSED out\n", gl::shaders::viewpoint_glsl, passed, surface_glsl,
                       style_glsl, surface_vert, inputs_glsl, inputs_vert, ribbons ? ribbon_vert : sprite_vert},
                      {head.c_str(), "#define PM_PASSED in\n", passed, surface_glsl,
                       made.lit_parts != 0 ? gl::shaders::lighting_glsl : "", surface_frag, soft_glsl, blend_glsl,
                       inputs_glsl, inputs_frag, particle_glsl, ribbons ? ribbon_frag : sprite_frag},
                      users);
  };
  try {
    if (shaded != nullptr) compile({particle_glsl, shaded->shader});
  } catch (const gl::UserShaderError& error) {
    made.failure = first_error(error.what(), *shaded);
  }
  if (!made.program) compile({});
  return made;
}

std::shared_ptr<const gl::Object> Pipelines::upload(const pm_texture& texture) {
  if (auto known = textures_[texture.id].lock()) return known;
  const void* const pixels = pm_texture_pixels(host_, texture.id, PM_PIXELS_LINEAR16);
  auto made = std::make_shared<const gl::Object>(gl::upload_texture(texture, pixels, context_));
  textures_[texture.id] = made;
  return made;
}

void Pipelines::upload(const pm_mesh& mesh, Pipeline& pipeline) {
  for (const pm_mesh_part* part : std::span(mesh.parts, mesh.part_count))
    pipeline.mesh_textures.push_back(upload(*part->texture));
  pipeline.mesh = meshes_[mesh.id].lock();
  if (pipeline.mesh) return;
  meshes_[mesh.id] = pipeline.mesh = std::make_shared<const gl::MeshBuffers>(
      std::span(mesh.vertices, mesh.vertex_count), std::span(mesh.indices, mesh.index_count), context_);
}

}  // namespace polymote::renderer

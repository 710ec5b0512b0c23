// The program and the textures of each material, which are kept for as long as the host has that material.
#pragma once

#include <polymote/draw_list.h>

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "common/diagnostic.hpp"
#include "gl/base/mesh_buffers.hpp"
#include "gl/base/program_cache.hpp"

namespace polymote::renderer {

/// Its program has only the features that its parts use, since a software rasteriser runs every branch of a shader.
struct Pipeline {
  /// Makes it the program in use, and binds its textures from unit 0.
  void use(const pm_draw_command& command) const;

  gl::SharedProgram program;
  std::vector<std::shared_ptr<const gl::Object>> textures;
  std::vector<glm::vec4> parts;     // as `pm_parts` in material.glsl
  std::vector<glm::vec4> placings;  // as `pm_placings` in style.glsl
  std::shared_ptr<const gl::MeshBuffers> mesh;
  std::vector<std::shared_ptr<const gl::Object>> mesh_textures;  // by the mesh's part
  uint32_t lit_parts = 0;                                        // a bit for each
  size_t shader_textures = 0;                                    // the last of `textures`
  bool reads_depth = false;
  bool reads_color = false;
  bool reads_place = false;
  size_t attribute_count = 0;
  size_t param_count = 0;
  std::optional<Diagnostic> failure;  // of the user's shader; the part that has it is not drawn
};

class Pipelines {
 public:
  Pipelines(pm_host* host, gl::ProgramCache& programs, const gl::Context* context)
      : host_(host), programs_(programs), context_(context) {}

  bool has(const pm_material& material) const { return pipelines_.contains(material.id); }
  /// It needs a StateGuard that has begun drawing. Throws Error.
  const Pipeline& get(const pm_material& material);

  void release_unused();

 private:
  Pipeline make(const pm_material& material);
  std::shared_ptr<const gl::Object> upload(const pm_texture& texture);
  void upload(const pm_mesh& mesh, Pipeline& pipeline);

  pm_host* host_;
  gl::ProgramCache& programs_;
  const gl::Context* context_;
  std::map<uint64_t, Pipeline> pipelines_;
  std::map<uint64_t, std::weak_ptr<const gl::Object>> textures_;
  std::map<uint64_t, std::weak_ptr<const gl::MeshBuffers>> meshes_;
};

}  // namespace polymote::renderer

// Loads effects' looks as materials, which are shared by content among all the effects of a host.
#pragma once

#include <polymote/draw_list.h>

#include <algorithm>
#include <array>
#include <functional>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/files/file_system.hpp"
#include "runtime/asset/description.hpp"
#include "runtime/asset/images/texels.hpp"
#include "runtime/asset/user_shader.hpp"

namespace polymote {
struct Surface;
}

namespace polymote::drawing {

struct Texture : pm_texture {
  /// It keeps no copy, so a second call decodes the file again.
  images::Texels take_texels() { return unclaimed.values.empty() ? decode() : std::exchange(unclaimed, {}); }

  std::function<images::Texels()> decode;
  int coarsest_side = 1;     // of its last mip level
  images::Texels unclaimed;  // from the decoding that checked the file
};

struct Mesh : pm_mesh {
  std::shared_ptr<const Model> model;
  std::vector<std::shared_ptr<Texture>> owned_textures;  // by part
  std::vector<pm_mesh_part> owned_parts;
  std::vector<const pm_mesh_part*> part_pointers;
};

struct Material;
using SharedMaterial = std::shared_ptr<const Material>;

struct Material : pm_material {
  std::shared_ptr<Texture> owned_texture;
  std::optional<UserShader> owned_shader;
  std::shared_ptr<const Mesh> owned_mesh;
  /// For triangles: this material with the texture of each of its mesh's parts. It is null where that is its own.
  std::vector<SharedMaterial> by_mesh_part;
  std::vector<std::shared_ptr<Texture>> owned_shader_textures;
  std::vector<const pm_texture*> shader_texture_pointers;
  /// A mix does not own its parts, so that they go with their effects. `update_mixes` replaces it before it is used.
  std::vector<const pm_material*> part_pointers;
  mutable uint32_t index = 0;  // among the library's materials; it may change in `update_mixes`
};

/// A look's curves, as the CPU and the GPU both evaluate them.
struct LifeCurves {
  enum Which : uint8_t { size, alpha, color, trail_color, count };

  /// Moves a curve's result to `value`, by clamp((progress - end) * slope + 1, 0, 1). It is two vec4 in fields.glsl.
  struct Ramp {
    alignas(16) float end;
    float slope;
    alignas(16) std::array<float, 4> value;
  };

  explicit LifeCurves(const Look& look);

  /// It is 1 if the look has no such curve.
  glm::vec4 at(Which which, float progress) const {
    glm::vec4 value(1);
    for (int index = starts[which]; index < starts[which + 1]; ++index) {
      const Ramp& ramp = ramps[index];
      const float weight =
          index > starts[which] ? std::min(std::max(0.0F, (progress - ramp.end) * ramp.slope + 1), 1.0F) : 1;
      value = value * (1 - weight) + glm::make_vec4(ramp.value.data()) * weight;
    }
    return value;
  }

  std::vector<Ramp> ramps;
  std::array<int, count + 1> starts{};  // of each curve's ramps; and the end
};

/// What one emitter is drawn with. A material is null if the emitter has no such thing.
struct LoadedLook {
  static constexpr size_t no_group = SIZE_MAX;

  LifeCurves curves;
  FileSystem& files;                    // for quoting its line in a warning
  SharedMaterial sprites, trail, beam;  // the first may be meshes
  std::optional<UserShader> shader;
  bool additive = false;  // it only adds light, so its order among others that do is of no account
  bool srgb = false;
  bool distorts = false;
  bool hidden = false;     // by an editor
  bool opaque = false;     // of its sprites
  uint32_t triangles = 0;  // of its mesh
  Sort sort = Sort::none;
  glm::vec3 pace{};  // how many frames its flipbook moves on in a second, and in a life; and how many it has

  std::string group_name;
  size_t group = no_group;  // these three may change in `update_mixes`
  /// `sprites`, mixed with the others of its sort group. Outside a group, those without a shader have a common mix.
  SharedMaterial mixed;
  uint8_t part = 0;  // of `mixed`

  bool warned_of_sprites = false;
  bool warned_of_ribbons = false;
};

/// Those of one reading of an effect's files.
struct LoadedLooks {
  uint64_t serial = 0;  // of the compiled effect
  std::shared_ptr<FileSystem> files;
  std::vector<LoadedLook> emitters;
  std::optional<Diagnostic> failure;  // in place of the emitters
  bool reported = false;
  uint32_t needs = 0;  // PM_DRAFT_NEEDS_*
};

/// It owns nothing: a material lasts as long as the looks that use it.
class MaterialLibrary {
 public:
  /// Decodes only the textures that no other looks hold.
  std::shared_ptr<LoadedLooks> load(const EffectDescription& effect, std::shared_ptr<FileSystem> files);

  /// The look has one. Throws Error.
  std::shared_ptr<const Mesh> load_mesh(const Look& look, FileSystem& files);

  /// Brings the sort groups and the mixed materials up to date with the looks that have come and gone.
  void update_mixes();

  bool has_material(uint64_t id) const { return materials_.contains(id) && !materials_.at(id).expired(); }
  /// Null if there is none.
  std::shared_ptr<Texture> find_texture(uint64_t id) const {
    return textures_.contains(id) ? textures_.at(id).lock() : nullptr;
  }

 private:
  /// What a texture is loaded as.
  struct TextureUse {
    static TextureUse own(const Look& look, bool is_built_in);
    static TextureUse named(const Look& look, const NamedTexture& texture);
    /// One with no picture yet, whose id covers only this use.
    Texture blank() const;

    images::TexelForm form;
    bool srgb = false;
    bool nearest = false;
    bool repeats = false;
  };

  LoadedLook load(const EmitterDescription& emitter, std::span<const Param> params, FileSystem& files);
  /// These two do not decode it. Its id does not yet cover how it is sampled.
  static Texture describe(FileSystem& files, const TextureSource& source, const Location& named_at,
                          const TextureUse& use);
  static Texture describe(const Surface& surface, const Location& named_at, const TextureUse& use);
  std::shared_ptr<Texture> intern(Texture texture);
  SharedMaterial mesh_material(const Look& look, FileSystem& files, const std::optional<UserShader>& shader);
  void add_shader_textures(Material& material, const Look& look, FileSystem& files);
  SharedMaterial intern(Material material);
  void mix_alike(std::vector<LoadedLook*> looks);
  void mix(std::span<LoadedLook* const> group);

  std::map<uint64_t, std::weak_ptr<Texture>> textures_;
  std::map<uint64_t, std::weak_ptr<const Mesh>> meshes_;
  std::map<uint64_t, std::weak_ptr<const Material>> materials_;
  std::vector<std::weak_ptr<LoadedLooks>> looks_;  // in the order of loading
  bool mixes_stale_ = false;
};

}  // namespace polymote::drawing

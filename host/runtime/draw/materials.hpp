// Loads effects' looks as materials, which are shared by content among all the effects of a host.
#pragma once

#include <polymote/draw_list.h>

#include <array>
#include <functional>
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

namespace polymote::drawing {

struct Texture : pm_texture {
  /// It keeps no copy, so a second call decodes the file again.
  images::Texels take_texels() { return unclaimed.values.empty() ? decode() : std::exchange(unclaimed, {}); }

  std::function<images::Texels()> decode;
  images::Texels unclaimed;  // from the decoding that checked the file
};

struct Material;
using SharedMaterial = std::shared_ptr<const Material>;

struct Material : pm_material {
  std::shared_ptr<Texture> owned_texture;
  std::optional<UserShader> owned_shader;
  std::vector<SharedMaterial> owned_parts;
  std::vector<const pm_material*> part_pointers;
};

/// A look's curves over life, as the CPU's and the GPU's sprite records both evaluate them.
struct LifeCurves {
  /// Moves a curve's result to `value`, by clamp((progress - end) * slope + 1, 0, 1). It is two vec4 in fields.glsl.
  struct Ramp {
    alignas(16) float end;
    float slope;
    alignas(16) std::array<float, 4> value;
  };

  explicit LifeCurves(const Look& look);

  std::vector<Ramp> ramps;
  std::array<int, 4> starts{};  // of the size's, the alpha's and the colour's ramps; and the end
};

/// What one emitter is drawn with. A material is null if the emitter has no such thing.
struct LoadedLook {
  static constexpr size_t no_group = SIZE_MAX;

  LifeCurves curves;
  FileSystem& files;  // for quoting its line in a warning
  SharedMaterial sprites, trail, beam;
  std::optional<UserShader> shader;

  std::pair<std::string, Sort> group_key;
  size_t group = no_group;  // it may change in `update_groups`
  SharedMaterial mixed;     // `sprites`, mixed with the others of its sort group
  uint32_t part = 0;        // of `mixed`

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
};

/// It owns nothing: a material lasts as long as the looks that use it.
class MaterialLibrary {
 public:
  /// Decodes only the textures that no other looks hold.
  std::shared_ptr<LoadedLooks> load(const EffectDescription& effect, std::shared_ptr<FileSystem> files);

  /// Brings the sort groups' mixed materials up to date with the looks that have come and gone.
  void update_groups();

  bool has_material(uint64_t id) const { return materials_.contains(id) && !materials_.at(id).expired(); }
  /// Null if there is none.
  std::shared_ptr<Texture> find_texture(uint64_t id) const {
    return textures_.contains(id) ? textures_.at(id).lock() : nullptr;
  }

 private:
  LoadedLook load(const Look& look, std::span<const Param> params, FileSystem& files);
  std::shared_ptr<Texture> load(FileSystem& files, const TextureSource& source, const Location& named_at, Blend blend);
  SharedMaterial intern(Material material);
  void mix(std::span<LoadedLook* const> group);

  std::map<uint64_t, std::weak_ptr<Texture>> textures_;
  std::map<uint64_t, std::weak_ptr<const Material>> materials_;
  std::vector<std::weak_ptr<LoadedLooks>> looks_;  // in the order of loading
  bool groups_stale_ = false;
};

}  // namespace polymote::drawing

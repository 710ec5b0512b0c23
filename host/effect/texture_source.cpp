#include "effect/texture_source.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "effect/setting.hpp"

namespace polymote {

TextureSource read_texture(const Setting& setting) {
  if (setting.string().find_first_of("./\\") == std::string::npos) {
    const auto& names = built_in_texture_names;
    const auto* found = std::find(names.begin(), names.end(), lower_case(setting.text));
    if (found == names.end()) setting.refuse(list_of(names, "or") + ", or an image file's name with its extension");
    return static_cast<BuiltInTexture>(found - names.begin());
  }
  std::filesystem::path file = setting.path().lexically_normal();
  require_file(file, "texture", setting.where);
  return file;
}

}  // namespace polymote

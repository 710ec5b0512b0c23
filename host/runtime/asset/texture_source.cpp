#include "runtime/asset/texture_source.hpp"

#include <algorithm>

#include "common/text/text.hpp"
#include "common/toml/key_info.hpp"
#include "common/toml/values.hpp"

namespace polymote {

TextureSource read_texture(FileSystem& files, const Setting& setting) {
  if (setting.string().find_first_of("./\\") == std::string::npos) {
    const auto& names = built_in_texture_names;
    const auto* found = std::find(names.begin(), names.end(), lower_case(setting.text));
    if (found == names.end()) setting.refuse(list_of(names, "or") + ", or an image file's name with its extension");
    return static_cast<BuiltInTexture>(found - names.begin());
  }
  std::filesystem::path file = setting.path(files).lexically_normal();
  files.require(file, "texture", setting.where);
  return file;
}

KeyInfo texture_key() {
  return {.form = Form::file,
          .words = {built_in_texture_names.begin(), built_in_texture_names.end()},
          .extensions = image_extensions,
          .examples = {R"("smoke")"},
          .fallback = string_value("dot")};
}

}  // namespace polymote

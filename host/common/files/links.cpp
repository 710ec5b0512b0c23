#include "common/files/links.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace polymote {

namespace fs = std::filesystem;

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path relative =
      absolute(path).lexically_normal().lexically_relative(absolute(folder / ".").lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

fs::path link_out_of(const fs::path& folder, const fs::path& file) {
  std::error_code error;
  const fs::path real_folder = fs::canonical(folder / ".", error);
  const auto leads_into = [&](const fs::path& path, const fs::path& real) {
    const fs::path target = fs::canonical(path, error);
    return !error && is_inside(target, real);
  };
  fs::path walked;
  fs::path last_link;
  for (const fs::path& part : file) {
    const fs::path parent = walked / ".";
    walked /= part;
    // The links on the way to the folder are the user's own.
    if (!fs::is_symlink(walked, error) || is_inside(folder / ".", walked)) continue;
    if (!leads_into(walked, real_folder) && !leads_into(walked, fs::canonical(parent, error))) return walked;
    last_link = walked;
  }
  // After a link, ".." may climb further than the name shows.
  const bool climbs_out = is_inside(file, folder) && fs::exists(file, error) && !leads_into(file, real_folder);
  return climbs_out ? last_link : fs::path();
}

void check_links(Links links, const fs::path& file, const Location& named_at) {
  if (links == Links::anywhere || file.empty()) return;
  const fs::path folder = fs::path(named_at.file).parent_path();
  const fs::path link = link_out_of(folder, file);
  if (link.empty()) return;
  throw Error(named_at, fmt::format("the link '{}' does not lead to a file inside the folder, and --no-trusted refuses "
                                    "that; put a copy in its place",
                                    link.string()));
}

}  // namespace polymote

// Reads the meshes and height fields that tools draw as props.
#pragma once

#include <polymote/draft/drawing.h>

#include <string>
#include <vector>

#include "runtime/draw/materials.hpp"

namespace polymote::api {

class HostState;

/// It keeps the last that it has read.
class SceneryReader {
 public:
  /// Throws Error.
  const pm_draft_scenery& read(HostState& host, drawing::MaterialLibrary& library, const pm_draft_scenery_desc& desc);

 private:
  std::shared_ptr<const drawing::Mesh> mesh_;
  std::vector<std::filesystem::path> files_;
  std::vector<const char*> file_names_;
  pm_draft_scenery result_{};
};

}  // namespace polymote::api

#include "gl/base/program_cache.hpp"

#include <numeric>

namespace polymote::gl {

SharedProgram ProgramCache::get(Pieces vertex, Pieces fragment, Pieces users) {
  const auto joined = [](Pieces pieces) {
    return std::accumulate(pieces.begin(), pieces.end(), std::string("#version 330 core\n"));
  };
  std::vector<ShaderSource> sources{{GL_VERTEX_SHADER, joined(vertex)}, {GL_FRAGMENT_SHADER, joined(fragment)}};
  if (users.size() > 0) sources.push_back({GL_FRAGMENT_SHADER, joined(users), true});

  std::erase_if(programs_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const Program>& known = programs_[sources[0].text + sources[1].text + joined(users)];
  if (!known.expired()) return known.lock();
  auto program = std::make_shared<const Program>(sources, context_);
  if (users.size() == 0) kept_.push_back(program);
  known = program;
  return program;
}

}  // namespace polymote::gl

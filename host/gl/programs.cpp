#include "gl/programs.hpp"

namespace polymote::render {

SharedProgram Programs::of(Pieces vertex, Pieces fragment, Pieces guest) {
  std::string source;
  for (const Pieces stage : {vertex, fragment, guest}) {
    for (const char* piece : stage) source += piece;
    source += '\0';
  }
  if (guest.size() == 0) {
    SharedProgram& program = own_[source];
    if (!program) program = std::make_shared<gl::Program>(vertex, fragment);
    return program;
  }
  std::erase_if(users_, [](const auto& entry) { return entry.second.expired(); });
  SharedProgram program = users_[source].lock();
  if (!program) users_[source] = program = std::make_shared<gl::Program>(vertex, fragment, guest);
  return program;
}

}  // namespace polymote::render

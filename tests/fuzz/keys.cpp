// Key files: each is refused with a line, or gives changes in order that survive being written and read again.
#include <algorithm>
#include <cmath>

#include "common/diagnostic.hpp"
#include "target.hpp"
#include "tools/scene/input/key_file.hpp"

namespace polymote::test {

bool fuzz(std::string_view input) {
  std::vector<KeyChange> changes;
  try {
    changes = read_key_file(scratch_file("input.keys", input));
  } catch (const Error& error) {
    const Diagnostic& fault = error.diagnostic();
    insist(fault.where.line > 0 || fault.message.starts_with("cannot read"), "an error names its line");
    insist(is_utf8(to_string(fault)), "a message is UTF-8");
    return false;
  }
  double time = 0;
  for (const KeyChange& change : changes) {
    insist(std::isfinite(change.time) && change.time >= time, "times are finite, and rise from 0");
    insist(static_cast<size_t>(change.key) < key_names().size(), "a key has a name");
    time = change.time;
  }
  insist(read_key_file(scratch_file("written.keys", key_file_text(changes))) == changes, "the changes read back");
  return true;
}

}  // namespace polymote::test

// Checks a shared library's bytes before the dynamic loader sees them, and prepares them for reloading.
#pragma once

#include <string>

namespace polymote::native {

/// Throws ScriptError unless the library is whole. The dynamic loader does not compare segments with the file's length,
/// so one that is half copied or still being linked would end the process.
///
/// GCC makes the statics of inline functions and templates unique in the process, so a new version of the library would
/// use the old one's, and the old one could never be unloaded. In the result they are ordinary weak symbols.
std::string with_private_statics(std::string library);

}  // namespace polymote::native

// How an instance of a reloaded effect takes over from the one that was playing.
#pragma once

#include "common/files/file_system.hpp"

namespace polymote {

/// The predecessor is left as it is, so it can play on if its successor fails to load. They share the scripts that have
/// not changed, and so only one of them may be stepped from then on.
template <class Source>
struct ReloadSource {
  const Source& from;
  const FileSet& changed;  // since it was loaded
};

}  // namespace polymote

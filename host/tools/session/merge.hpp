// Carries the edits that have not been saved over to a file that another program has changed.
#pragma once

#include "common/toml/setting.hpp"

namespace polymote {

/// `theirs`, with the changes that lead from `base` to `ours`. Where both have changed one key, theirs wins.
Setting merged(const Setting& base, const Setting& ours, Setting theirs);

}  // namespace polymote

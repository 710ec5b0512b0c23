// For each language's benchmark: an interpreted step against the same function over the language's own objects.
#pragma once

#include <functional>
#include <span>
#include <string>

namespace polymote::test {

inline constexpr size_t overhead_particles = 100'000;

/// The text of the script that the command line names, or else of the bundled bounce workload. Throws Error.
std::string script_to_time(std::span<char*> arguments, const std::string& extension);

/// Plays the script, takes turns with `step_alone`, and prints their best times and the ratio. `step_alone` updates
/// `overhead_particles` objects, and gives false if it fails. Gives an exit status.
int print_overhead(const std::string& script, const std::string& extension, const std::function<bool()>& step_alone);

}  // namespace polymote::test

// Located errors and warnings, and the exception that carries one.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace polymote {

struct Location {
  std::string file;   // empty if there is none
  uint32_t line = 0;  // from 1; 0 for the file as a whole
};

/// A place in a script, and why it needs the interpreter.
struct Reason {
  Location where;
  std::string why;
};

enum class Severity : uint8_t { error, warning, note };

struct Diagnostic {
  Severity severity = Severity::error;
  Location where;
  std::string message;
  std::string stack;  // the script's, one frame a line
  /// The line that `where` names, as it was read. Without it, `to_string` reads the line from the disk.
  std::optional<std::string> source_line;
};

using DiagnosticSink = std::function<void(const Diagnostic&)>;

/// Something that the user can fix. `what()` is the message alone.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnostic diagnostic) : std::runtime_error(diagnostic.message), diagnostic_(std::move(diagnostic)) {}
  Error(Location where, std::string message) : Error({Severity::error, std::move(where), std::move(message), {}}) {}

  const Diagnostic& diagnostic() const noexcept { return diagnostic_; }
  Diagnostic& diagnostic() noexcept { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

/// "file:line".
std::string to_string(const Location& where);

/// "file:line: error: message", then the source line and the stack, ending with a line end.
std::string to_string(const Diagnostic& diagnostic);

/// "; did you mean 'size'?" for the known name nearest to a misspelt one, or nothing if none is near.
std::string did_you_mean(std::string_view name, std::span<const std::string_view> known);

}  // namespace polymote

#include "runtime/api/api_guard.hpp"

namespace polymote::api {
namespace {

constexpr size_t most_held_bytes = 1 << 16;

static_assert(PM_MESSAGE_WARNING == static_cast<int>(Severity::warning) &&
              PM_MESSAGE_NOTE == static_cast<int>(Severity::note));

}  // namespace

StoredMessage::StoredMessage(Diagnostic diagnostic, uint32_t code)
    : diagnostic_(std::move(diagnostic)),
      code_(diagnostic_.severity == Severity::error ? code : uint32_t{PM_ERROR_NONE}),
      report_(diagnostic_.message.empty() && code == PM_ERROR_NONE ? "" : to_string(diagnostic_)) {}

pm_message StoredMessage::view() const {
  return {.kind = static_cast<uint32_t>(diagnostic_.severity),
          .code = code_,
          .file = diagnostic_.where.file.c_str(),
          .line = diagnostic_.where.line,
          .text = diagnostic_.message.c_str(),
          .text_length = diagnostic_.message.size(),
          .stack = diagnostic_.stack.c_str(),
          .source_line = diagnostic_.source_line ? diagnostic_.source_line->c_str() : "",
          .report = report_.c_str()};
}

StoredMessage current_error() {
  const auto of_system = [](const char* why) { return StoredMessage({.message = why}, PM_ERROR_SYSTEM); };
  try {
    throw;
  } catch (const ApiError& error) {
    return StoredMessage(error.diagnostic(), error.code);
  } catch (const Error& error) {
    return StoredMessage(error.diagnostic(), PM_ERROR_BAD_EFFECT);
  } catch (const std::bad_alloc&) {
    return of_system("there is not enough memory");
  } catch (const std::exception& fault) {
    return of_system(fault.what());
  } catch (...) {
    return of_system("one of the program's callbacks threw an exception");
  }
}

bool ApiGuard::enter() noexcept {
  if (!busy_) {
    busy_ = true;
    failed_ = false;
    return true;
  }
  // The call in progress has not failed, and keeps its own error if it has one.
  const StoredMessage refusal(
      {.message = "the host cannot be called from its own callbacks; note what to do, and do it after"}, PM_ERROR_BUSY);
  if (!failed_) keep_as_last_error(refusal);
  deliver(refusal.view());
  return false;
}

bool ApiGuard::leave() noexcept {
  busy_ = false;
  filter(LogFilter::nothing);
  return !failed_;
}

void ApiGuard::send_current_error() noexcept {
  filter_ = LogFilter::nothing;
  if (!held_prints_.empty()) print(held_prints_);
  send(current_error());
}

void ApiGuard::send(const Diagnostic& diagnostic, uint32_t code) noexcept {
  if (diagnostic.severity == Severity::error && filter_ == LogFilter::prints_and_errors) return;
  send(StoredMessage(diagnostic, code));
}

void ApiGuard::send(const StoredMessage& message) noexcept {
  const pm_message view = message.view();
  if (view.kind == PM_MESSAGE_ERROR && !std::exchange(failed_, true)) keep_as_last_error(message);
  deliver(view);
}

void ApiGuard::print(std::string_view text) noexcept {
  if (filter_ != LogFilter::nothing && held_prints_.size() < most_held_bytes) held_prints_ += text;
  if (filter_ != LogFilter::nothing || on_message_ == nullptr) return;
  const std::string ended(text);
  deliver({PM_MESSAGE_PRINT, PM_ERROR_NONE, "", 0, ended.c_str(), ended.size(), "", "", ended.c_str()});
}

void ApiGuard::keep_as_last_error(const StoredMessage& message) {
  last_error_ = message;
  last_error_view_ = last_error_.view();
}

void ApiGuard::deliver(const pm_message& message) noexcept {
  if (on_message_ == nullptr || std::exchange(delivering_, true)) return;
  call_out(on_message_, user_, &message);
  delivering_ = false;
}

}  // namespace polymote::api

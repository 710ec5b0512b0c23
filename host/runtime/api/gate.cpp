#include "runtime/api/gate.hpp"

namespace polymote::api {
namespace {

Message::Kind kind_of(Severity severity) {
  switch (severity) {
    case Severity::error: return Message::Kind::error;
    case Severity::warning: return Message::Kind::warning;
    case Severity::note: break;
  }
  return Message::Kind::note;
}

Message unlocated(ErrorCode code, std::string why) { return message_of({.message = std::move(why)}, code); }

Message message_of(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Message& message) {
    return message;
  } catch (const Refusal& refusal) {
    return unlocated(refusal.code, refusal.why);
  } catch (const Error& error) {
    return api::message_of(error.diagnostic());
  } catch (const std::bad_alloc&) {
    return unlocated(ErrorCode::system, "there is not enough memory");
  } catch (const std::exception& fault) {
    return unlocated(ErrorCode::system, fault.what());
  } catch (...) {
    return unlocated(ErrorCode::system, "one of the program's callbacks threw an exception");
  }
}

}  // namespace

Message message_of(const Diagnostic& diagnostic, ErrorCode code) {
  return {.kind = kind_of(diagnostic.severity),
          .code = diagnostic.severity == Severity::error ? code : ErrorCode::none,
          .file = diagnostic.where.file,
          .line = diagnostic.where.line,
          .text = diagnostic.message,
          .report = to_string(diagnostic)};
}

bool Gate::enter() noexcept {
  if (!busy_) {
    busy_ = true;
    failed_ = false;
    return true;
  }
  // The call in progress has not failed, and keeps its own error if it has one.
  const Message refusal =
      unlocated(ErrorCode::busy, "the host cannot be called from its own callbacks; note what to do, and do it after");
  if (!failed_) last_error_ = refusal;
  tell(refusal);
  return false;
}

bool Gate::leave() noexcept {
  busy_ = false;
  hush = Hush::nothing;
  return !failed_;
}

void Gate::send(const std::exception_ptr& thrown) noexcept {
  hush = Hush::nothing;
  send(message_of(thrown));
}

void Gate::send(const Message& message) noexcept {
  const bool is_error = message.kind == Message::Kind::error;
  if (is_error ? hush == Hush::prints_and_errors : message.kind == Message::Kind::print && hush != Hush::nothing)
    return;
  if (is_error && !std::exchange(failed_, true)) last_error_ = message;
  tell(message);
}

void Gate::tell(const Message& message) noexcept {
  if (!on_message_ || std::exchange(telling_, true)) return;
  try {
    on_message_(message);
  } catch (...) {  // there is nobody left to tell, and a script's C frames may lie above
  }
  telling_ = false;
}

}  // namespace polymote::api

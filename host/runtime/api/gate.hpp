// The edge of the library: calls come in one at a time, and what goes wrong goes out as messages, never as exceptions.
#pragma once

#include <polymote/polymote.hpp>

#include <exception>
#include <functional>
#include <string>
#include <utility>

#include "common/diagnostic.hpp"
#include "runtime/platform/float_mode.hpp"
#include "runtime/platform/thread_locale.hpp"

namespace polymote::api {

/// A call that cannot be made, whatever the effect's files hold.
struct Refusal {
  ErrorCode code;
  std::string why;
};

/// It quotes the source line, so it belongs inside the `Use` of the effect's files.
Message message_of(const Diagnostic& diagnostic, ErrorCode code = ErrorCode::bad_effect);

/// What is kept from the game while an effect is played unseen.
enum class Hush : uint8_t { nothing, prints, prints_and_errors };

class Gate {
 public:
  explicit Gate(std::function<void(const Message&)> on_message) : on_message_(outward(std::move(on_message))) {}
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  /// Runs `work`, unless another call is in progress. False if it threw, or sent an error.
  template <class Work>
  bool pass(Work&& work) noexcept {
    if (!enter()) return false;
    const DefaultFloatMode mode;
    const ThreadLocale locale(c_locale());
    game_locale_ = locale.outer();
    try {
      std::forward<Work>(work)();
    } catch (...) {
      send(std::current_exception());
    }
    return leave();
  }

  /// The same for work that has a result, which is empty if it threw.
  template <class Work>
  auto give(Work&& work) noexcept {
    decltype(work()) result{};
    pass([&] { result = std::forward<Work>(work)(); });
    return result;
  }

  /// A callback of the game's, for use inside `pass`. It runs in the game's locale, and no floating-point mode or
  /// locale that it sets for the thread outlasts it.
  template <class Result, class... Arguments>
  std::function<Result(Arguments...)> outward(std::function<Result(Arguments...)> callback) const {
    if (!callback) return {};
    return [this, callback = std::move(callback)](Arguments... arguments) {
      const DefaultFloatMode mode;
      const ThreadLocale locale(game_locale_);
      return callback(arguments...);
    };
  }

  void send(const Message& message) noexcept;

  const Message& last_error() const { return last_error_; }

  /// It lasts until the call ends or throws.
  Hush hush = Hush::nothing;

 private:
  bool enter() noexcept;
  bool leave() noexcept;
  void send(const std::exception_ptr& thrown) noexcept;
  void tell(const Message& message) noexcept;

  std::function<void(const Message&)> on_message_;
  Message last_error_;
  locale_t game_locale_ = nullptr;
  bool busy_ = false;
  bool failed_ = false;  // the call in progress
  bool telling_ = false;
};

}  // namespace polymote::api

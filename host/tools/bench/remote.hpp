// An object that lives in a process of its own.
#pragma once

#include <bit>
#include <cstring>
#include <optional>

#include "common/diagnostic.hpp"
#include "common/text/text.hpp"
#include "tools/bench/fork.hpp"

namespace polymote::bench {

template <class Object>
class Remote {
 public:
  /// The child makes the object during the first call, from its own copies of the arguments.
  template <class... Arguments>
  explicit Remote(double time_limit, const Arguments&... arguments)
      : time_limit_(time_limit), child_([&] { serve(arguments...); }) {}

  /// Gives `work(object)`. It and its result cross as bytes, so it may capture only plain values. Throws Error with
  /// what it threw, or with how the process ended.
  template <class Work>
  auto call(Work work) {
    using Result = decltype(work(std::declval<Object&>()));
    post_->put(work);
    post_->act = [](Object& object, Post& post) { post.put(post.template take<Work>()(object)); };
    if (std::string mishap = child_.call(time_limit_); !mishap.empty()) throw Error({}, with_last_words(mishap));
    if (std::string error = post_->error.text(); !error.empty()) throw Error({}, error);
    return post_->template take<Result>();
  }

 private:
  struct Post {
    template <class Value>
    void put(const Value& value) {
      static_assert(std::is_trivially_copyable_v<Value> && sizeof value <= sizeof bytes);
      std::memcpy(bytes.data(), &value, sizeof value);
    }

    template <class Value>
    Value take() const {
      std::array<std::byte, sizeof(Value)> own;  // NOLINT(*-member-init)
      std::memcpy(own.data(), bytes.data(), own.size());
      return std::bit_cast<Value>(own);
    }

    void (*act)(Object&, Post&) = nullptr;
    SharedText error;
    std::array<std::byte, size_t{1} << 17U> bytes;
  };

  template <class... Arguments>
  void serve(const Arguments&... arguments) {
    try {
      if (!object_) object_ = std::make_unique<Object>(arguments...);
      post_->act(*object_, *post_);
    } catch (const Error& error) {
      const Location& where = error.diagnostic().where;
      post_->error = (where.file.empty() ? "" : to_string(where) + ": ") + error.what();
    } catch (const std::bad_alloc&) {
      post_->error = "out of memory";
    } catch (const std::exception& error) {
      post_->error = std::string("error: ") + error.what();
    }
  }

  std::string with_last_words(const std::string& mishap) const {
    std::string_view output = child_.output();
    return output.empty() ? mishap : mishap + ", after writing: " + printable(take_line(output), 400);
  }

  double time_limit_;
  std::shared_ptr<Post> post_ = share_with_children<Post>();
  std::unique_ptr<Object> object_;  // in the child only
  Fork child_;
};

}  // namespace polymote::bench

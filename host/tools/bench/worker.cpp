#include "tools/bench/worker.hpp"

#include <cmath>

#include "common/text/text.hpp"
#include "tools/bench/measure.hpp"
#include "tools/platform/system.hpp"

namespace polymote::bench {
namespace {

template <class Result, class... Parameters>
std::string serve_call(Runner& runner, Result (Runner::*member)(Parameters...), cereal::BinaryInputArchive& request) {
  const auto call = [&](Parameters... arguments) {
    (request(arguments), ...);
    return (runner.*member)(std::move(arguments)...);
  };
  if constexpr (std::is_void_v<Result>) {
    call(Parameters{}...);
    return {};
  } else {
    return serialised(call(Parameters{}...));
  }
}

}  // namespace

Worker::Worker(double time_limit) try : time_limit_(time_limit), process_({program_file().string(), worker_option}) {
} catch (const std::system_error& error) {
  throw Error({}, "cannot start a process: " + error.code().message());
}

Worker::Worker(const LanguageVariant& variant, const Settings& settings, double particles)
    : Worker(std::ceil(10 * settings.play.time_limit + settings.seconds + 1e-4 * particles)) {
  Job job{variant.plugins, variant.scene.file, scripts_of(variant.scene), {}, variant.native, settings.play,
          settings.keys,   settings.game};
  for (const SceneEffect& effect : variant.scene.effects) job.params.push_back(effect.params);
  call(&Runner::open, job);
}

// An answer is two messages: the error, which is empty if there is none, and the result.
std::string Worker::exchange(const std::string& request) {
  process_.send(request, time_limit_);
  std::string error;
  std::string result;
  try {
    error = process_.receive();
    result = process_.receive();
  } catch (const Error& ending) {
    std::string_view log = process_.log();
    error = ending.what() + (log.empty() ? "" : ", after writing: " + printable(take_line(log), 400));
  }
  if (!error.empty()) throw Error({}, error);
  return result;
}

void run_worker() {
  attach_to_parent();
  for (Runner runner;;) {
    std::istringstream bytes(receive_from_parent());
    cereal::BinaryInputArchive request(bytes);
    size_t index = 0;
    request(index);
    std::string result;
    const auto serve_if_asked = [&](auto member) {
      if (index-- == 0) result = serve_call(runner, member, request);
    };
    try {
      std::apply([&](auto... all) { (serve_if_asked(all), ...); }, runner_calls);
      send_to_parent("");
    } catch (const Error& error) {
      const Location& where = error.diagnostic().where;
      send_to_parent((where.file.empty() ? "" : to_string(where) + ": ") + error.what());
    } catch (const std::bad_alloc&) {
      send_to_parent("out of memory");
    } catch (const std::exception& error) {
      send_to_parent(std::string("error: ") + error.what());
    }
    send_to_parent(result);
  }
}

}  // namespace polymote::bench

#include "runtime/api/handles.hpp"

#include <atomic>

namespace polymote::api {

uint64_t next_generation() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

}  // namespace polymote::api

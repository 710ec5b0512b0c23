// python_benchmark [SCRIPT]: times an interpreted step against the same function over Python's own objects.
#include "support/overhead.hpp"
#include "support/playground.hpp"

namespace {

// Makes a step of an empty emitter run the function over objects of the fastest kind.
constexpr const char* own_objects = R"(
class Plain:
    __slots__ = "x", "y", "z", "vx", "vy", "vz"

    def __init__(self):
        self.x = self.y = self.z = self.vx = self.vy = self.vz = 0.0

everyone = [Plain() for _ in range(COUNT)]
for one in everyone:
    init(one, 0)

def tick(e, dt):
    for p in everyone:
        update(p, dt)
)";

}  // namespace

int main(int count, char** arguments) {
  using namespace polymote::test;
  const std::string script = script_to_time({arguments, arguments + count}, ".py");
  const std::string program = script + "\nCOUNT = " + std::to_string(overhead_particles) + own_objects;
  Playground alone({{"effect.toml", burst_effect("alone.py", 0)}, {"alone.py", program}}, polymote::Tier::interpreted);
  return print_overhead(script, ".py", [&] { return alone.step(); });
}

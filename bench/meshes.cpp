// Times the building of a draw list for mesh particles, as a multiple of the time for the same particles as sprites.
#include <polymote/draw_list.h>
#include <polymote/polymote.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int turns = 100;  // a look counts with its least time in any of them

struct Crowd {
  int instances;
  int particles;  // in each
};

struct Look {
  const char* name;
  const char* keys;
};

constexpr std::array<Crowd, 2> crowds{{{1, 100'000}, {1000, 50}}};

constexpr std::array<Look, 4> looks{{
    {"sprites, ns", "angle = [0, 6]\nspin = [-3, 3]"},
    {"still", "mesh = 'cube'\nlit = true"},
    {"tumbling", "mesh = 'cube'\nlit = true\nrotation = [[0, 0, 0], [6, 6, 6]]\ntumble = [[-3, -3, -3], [3, 3, 3]]"},
    {"by velocity", "mesh = 'cube'\nlit = true\nalign = 'velocity'"},
}};

/// It looks along -Z from 40 m away.
constexpr std::array<float, 16> view{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -40, 1};
constexpr std::array<float, 16> projection{1.125F, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, -1, 0, 0, -0.2F, 0};

class Run {
 public:
  /// The frame lies between two steps, as most of a game's do.
  Run(const Crowd& crowd, const Look& look)
      : host_(options("[[emitter]]\ncapacity = " + std::to_string(crowd.particles) +
                      "\nbursts = [{ count = " + std::to_string(crowd.particles) +
                      " }]\nlifetime = [4, 5]\nvelocity_spread = [5, 5, 5]\nsize = [0.02, 0.05]\n"
                      "size_over_life = [1, 1, 0]\n" +
                      look.keys)),
        particles_(static_cast<size_t>(crowd.instances) * crowd.particles) {
    const polymote::EffectId effect = host_.load("a.toml");
    for (int i = 0; i < crowd.instances; ++i) {
      const std::div_t place = std::div(i, 40);
      require(
          static_cast<bool>(host_.play(effect, {.transform = {.position = {place.rem - 20.0, place.quot - 12.0, 0}}})));
    }
    require(host_.advance(10.5 / 60));
  }

  void take_turn() {
    const pm_draw_desc desc{.size = sizeof desc,
                            .view = view.data(),
                            .projection = projection.data(),
                            .width = 1280,
                            .height = 720,
                            .mix_materials = true};
    const auto begin = std::chrono::steady_clock::now();
    const pm_draw_list* const list = pm_build_draw_list(host_.get(), &desc);
    least_ =
        std::min(least_, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - begin).count());
    require(list != nullptr);
    if (list->sprite_count != particles_) throw std::runtime_error("some particles were left out");
  }

  double ns_per_particle() const { return least_ / static_cast<double>(particles_); }

 private:
  static polymote::HostOptions options(std::string effect) {
    polymote::HostOptions options{.threads = 1};
    options.read_file = [effect = std::move(effect)](const std::string& /*path*/) { return std::optional(effect); };
    return options;
  }

  void require(bool success) const {
    if (!success) throw std::runtime_error(host_.last_error().report);
  }

  polymote::Host host_;
  size_t particles_;
  double least_ = 1e30;
};

void print_row(const Crowd& crowd) {
  std::vector<std::unique_ptr<Run>> runs;
  runs.reserve(looks.size());
  for (const Look& look : looks) runs.push_back(std::make_unique<Run>(crowd, look));
  for (int turn = 0; turn < turns; ++turn) {
    for (const auto& run : runs) run->take_turn();
  }
  const double sprites = runs[0]->ns_per_particle();
  std::cout << std::setw(13) << std::to_string(crowd.instances) + " x " + std::to_string(crowd.particles)
            << std::setw(13) << sprites;
  for (size_t i = 1; i < runs.size(); ++i) std::cout << std::setw(13) << runs[i]->ns_per_particle() / sprites;
  std::cout << '\n';
}

}  // namespace

int main() {
  try {
    std::cout << std::fixed << std::setprecision(2) << std::setw(13) << "particles";
    for (const Look& look : looks) std::cout << std::setw(13) << look.name;
    std::cout << '\n';
    for (const Crowd& crowd : crowds) print_row(crowd);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

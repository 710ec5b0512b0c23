// Times a whole interpreted step against the same function over AngelScript's own objects, with no host.
#include <angelscript.h>
#include <angelscript/scriptarray.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

#include "support/playground.hpp"

namespace {

using namespace AngelScript;

constexpr int particles = 100000;
constexpr int passes = 15;

const std::string callbacks = R"(
void init(Particle& p, double t) {
    p.x = p.id % 89 * 0.09 - 4;
    p.y = p.id % 71 * 0.1 + 0.5;
    p.z = p.id % 97 * 0.08 - 4;
    p.vy = p.id % 101 * 0.1 - 5;
}

void update(Particle& p, double dt) {
    p.vy -= 9.8 * dt;
    p.x += p.vx * dt;
    p.y += p.vy * dt;
    p.z += p.vz * dt;
    if (p.vy >= 0) return;
    double ground = p.x * p.x + p.z * p.z < 4 ? 3.4 : 0.4;
    if (p.y < ground) {
        p.vy *= -0.75;
        p.y = ground + 0.75 * (ground - p.y);
    }
}
)";

const std::string own_objects = R"(
final class Particle { double x, y, z, vx, vy, vz; int64 id; }
array<Particle> all()" + std::to_string(particles) +
                                R"();

void start() {
    for (uint i = 0; i < all.length(); i++) {
        all[i].id = i;
        init(all[i], 0);
    }
}

void step() {
    for (uint i = 0, count = all.length(); i < count; i++) update(all[i], 1.0 / 60);
}
)";

template <class Work>
double nanoseconds_a_particle(Work work) {
  const std::clock_t start = std::clock();  // processor time; only one thread runs
  work();
  return static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / particles;
}

}  // namespace

int main() {
  asIScriptEngine* engine = asCreateScriptEngine();
  engine->SetEngineProperty(asEP_BUILD_WITHOUT_LINE_CUES, 1);
  RegisterScriptArray(engine, true);
  asIScriptModule* module = engine->GetModule("alone", asGM_ALWAYS_CREATE);
  module->AddScriptSection("alone", (callbacks + own_objects).c_str());
  asIScriptContext* context = engine->CreateContext();
  const auto run = [&](const char* name) {
    return context->Prepare(module->GetFunctionByName(name)) >= 0 && context->Execute() == asEXECUTION_FINISHED;
  };
  polymote::test::Playground hosted(
      {{"effect.toml", polymote::test::burst_effect("bounce.as", particles)}, {"bounce.as", callbacks}},
      polymote::Tier::interpreted);
  bool ran = module->Build() >= 0 && run("start") && hosted.step();

  double alone = 1e9;
  double whole = 1e9;
  for (int pass = 0; ran && pass < passes; ++pass) {
    alone = std::min(alone, nanoseconds_a_particle([&] { ran = run("step"); }));
    whole = std::min(whole, nanoseconds_a_particle([&] { ran = ran && hosted.step(); }));
  }
  context->Release();
  engine->ShutDownAndRelease();
  if (!ran) {
    std::fputs("a script failed\n", stderr);
    return 1;
  }
  std::printf("no host     %6.1f ns a particle\nwhole step  %6.1f ns a particle\nratio       %6.2f\n", alone, whole,
              whole / alone);
}

// angelscript_benchmark [SCRIPT]: times an interpreted step against the same function over AngelScript's own objects.
#include <angelscript.h>
#include <angelscript/scriptarray.h>

#include "support/overhead.hpp"

namespace {

constexpr const char* own_objects = R"(
namespace fx {
    uint state = 1;
    double rand(double low, double high) {
        state = state * 1664525 + 1013904223;
        return low + (high - low) * (state >> 8) / 16777216.0;
    }
}

final class Particle { double x, y, z, vx, vy, vz; }
array<Particle> all(COUNT);

void start() {
    for (uint i = 0; i < COUNT; i++) init(all[i], 0);
}

void step() {
    for (uint i = 0; i < COUNT; i++) update(all[i], 1.0 / 60);
}
)";

}  // namespace

int main(int count, char** arguments) {
  using namespace AngelScript;
  using namespace polymote::test;
  const std::string script = script_to_time({arguments, arguments + count}, ".as");
  const std::string program = script + "\nconst uint COUNT = " + std::to_string(overhead_particles) + ";" + own_objects;

  asIScriptEngine* engine = asCreateScriptEngine();
  engine->SetEngineProperty(asEP_BUILD_WITHOUT_LINE_CUES, 1);
  RegisterScriptArray(engine, true);
  asIScriptModule* module = engine->GetModule("alone", asGM_ALWAYS_CREATE);
  module->AddScriptSection("alone", program.c_str());
  asIScriptContext* context = engine->CreateContext();
  const auto run = [&](const char* name) {
    return context->Prepare(module->GetFunctionByName(name)) >= 0 && context->Execute() == asEXECUTION_FINISHED;
  };
  const bool started = module->Build() >= 0 && run("start");
  const int status = print_overhead(script, ".as", [&] { return started && run("step"); });
  context->Release();
  engine->ShutDownAndRelease();
  return status;
}

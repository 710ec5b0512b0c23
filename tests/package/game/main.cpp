// Plays an effect for a second in three languages, and fails unless it has the same particles in each.
#include <cstdio>
#include <polymote/polymote.hpp>

int main(int count, char** arguments) {
  if (count != 3) {
    std::fputs("Usage: game EFFECT EMITTER\n", stderr);
    return 2;
  }
  std::vector<float> first;
  for (const char* language : {"lua", "angelscript", "python"}) {
    polymote::Host host({.on_message = [](const auto& message) { std::fputs(message.report.c_str(), stderr); }});
    const polymote::InstanceId instance = host.play(host.load(arguments[1], {.language = language}));
    for (int frame = 0; frame < 60; ++frame) host.advance(1.0 / 60);

    const auto particles = host.particles(instance, arguments[2]);
    if (!particles || particles->size() == 0) return 1;
    const std::vector<float> heights(particles->column("y").begin(), particles->column("y").end());
    if (first.empty()) first = heights;
    std::printf("%s: %zu particles\n", host.statistics(instance)->emitters[0].language.c_str(), heights.size());
    if (heights != first) return 1;
  }
}

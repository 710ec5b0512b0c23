// A game without a window. It drags a grinder over its own floor, and counts the sparks that land.
//
//     embed_headless grinder.toml [LANGUAGE]
#include <polymote/polymote.hpp>

#include <cstdio>

namespace {

// A real game would hand the batch to its physics engine's ray casts.
void cast_at_floor(std::span<const polymote::Sweep> sweeps, std::span<polymote::Hit> hits) {
  for (size_t i = 0; i < sweeps.size(); ++i) {
    const auto& [from, to] = sweeps[i];
    if (from.y >= 0 && to.y < 0) hits[i] = {.found = true, .fraction = from.y / (from.y - to.y), .normal = {0, 1, 0}};
  }
}

}  // namespace

int main(int count, char** arguments) {
  double time = 0;
  polymote::Host host({
      .on_message = [](const polymote::Message& message) { std::fputs(message.report.c_str(), stderr); },
      .collide = cast_at_floor,
      .functions = {{"wind", 0, 1, [&](auto /*arguments*/, auto results) { results[0] = 2 * time; }}},
  });
  const polymote::EffectId effect =
      host.load(count > 1 ? arguments[1] : "grinder.toml", {.language = count > 2 ? arguments[2] : ""});
  if (!effect) return 1;

  const polymote::InstanceId grinder = host.play(effect, {.transform = {{0, 1, 0}}, .params = {{"speed", 4}}});
  int landed = 0;
  double farthest = 0;
  // The effect has a duration, so the host removes it once its last spark is out.
  while (host.has(grinder)) {
    const double frame = 1.0 / 144;
    time += frame;
    host.move(grinder, {{time, 1, 0}});
    if (!host.advance(frame)) return 1;
    for (const polymote::EffectEvent& event : host.events()) {
      ++landed;
      if (event.position.x > farthest) farthest = event.position.x;
    }
  }
  std::printf("All %d sparks landed within %.2f s, the farthest at x = %.3f m.\n", landed, time, farthest);
}

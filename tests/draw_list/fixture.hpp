// Builds draw lists through the C API, for effects whose files are strings.
#pragma once

#include <gmock/gmock.h>
#include <polymote/draw_list.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <span>
#include <string>
#include <vector>

#include "api/game.hpp"

namespace polymote::test {

/// An [[emitter]] with particles that are born at 0, and that stand still and live for ever unless the keys say not.
inline std::string burst(const std::string& name, const std::string& keys = "", int count = 1) {
  return "[[emitter]]\nname = '" + name + "'\nbursts = [{ at = 0, count = " + std::to_string(count) + " }]\n" +
         (keys.find("lifetime") == std::string::npos ? "lifetime = inf\n" : "") + keys + "\n";
}

/// A grey image of one pixel, as a PGM file.
inline std::string grey_pixel(char level) { return std::string("P5 1 1 255 ") + level; }

/// Its camera looks along -Z at the origin, where a metre is 20 pixels.
class DrawListFixture : public testing::Test, public Game {
 protected:
  DrawListFixture() : Game({}, {.threads = 1, .max_advance = 10}) {}

  EffectId load(const std::string& text, const std::string& name = "a.toml") {
    files[name] = text;
    const EffectId loaded = host.load(name);
    EXPECT_TRUE(loaded) << log;
    return loaded;
  }

  InstanceId play_at(EffectId loaded, double z) { return host.play(loaded, {.transform = {.position = {0, 0, z}}}); }

  const pm_draw_list& build() {
    const pm_draw_list* const list = pm_build_draw_list(host.get(), &desc);
    if (list == nullptr) throw std::runtime_error(log);
    return *list;
  }

  std::vector<pm_sprite> sprites() {
    const pm_draw_list& list = build();
    return {list.sprites, list.sprites + list.sprite_count};
  }

  /// They must cover the sprites and the ribbon vertices once each, in order.
  std::vector<pm_draw_command> commands() {
    const pm_draw_list& list = build();
    std::vector<pm_draw_command> all;
    std::array<size_t, 2> next{};
    for (const pm_draw_command* command : std::span(list.commands, list.command_count)) {
      size_t& place = next.at(command->kind == PM_DRAW_RIBBONS ? 1 : 0);
      EXPECT_EQ(command->first, place);
      EXPECT_EQ(command->material->kind, command->kind);
      place += command->count;
      all.push_back(*command);
    }
    EXPECT_EQ(next, (std::array{list.sprite_count, list.ribbon_vertex_count}));
    return all;
  }

  std::vector<uint32_t> command_counts() {
    std::vector<uint32_t> counts;
    for (const pm_draw_command& command : commands()) counts.push_back(command.count);
    return counts;
  }

  std::vector<pm_material> materials(EffectId of, bool mixed = false) {
    size_t count = 0;
    const pm_material* const* const listed = pm_materials(host.get(), of.id(), mixed, &count);
    std::vector<pm_material> all;
    for (const pm_material* material : std::span(listed, count)) all.push_back(*material);
    return all;
  }

  glm::mat4 view = glm::translate(glm::mat4(1), glm::vec3(0, 0, -10));
  glm::mat4 projection = glm::frustum(-0.25F, 0.25F, -0.25F, 0.25F, 1.0F, 50.0F);
  pm_draw_desc desc{sizeof desc, glm::value_ptr(view), glm::value_ptr(projection), 100, 100};
};

}  // namespace polymote::test

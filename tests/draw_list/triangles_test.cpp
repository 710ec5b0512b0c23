// The draw list as plain triangles: their corners and colours, and the caller's buffers.
#include "draw_list/triangles.hpp"

#include <cstring>

#include "draw_list/fixture.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TriangleLists : public DrawListFixture {
 protected:
  /// In place of what was playing. Its first step has been run.
  void show(const std::string& text) {
    if (effect) host.unload(effect);
    host.play(effect = load(text));
    host.advance(0.5);
  }

  Triangles triangles(const pm_triangle_desc& layout = vertex_layout) { return {host.get(), desc, layout}; }

  /// Of the picture's centre, from 0 to 255.
  glm::vec3 centre(float background = 0) { return 255.0F * triangles().draw(glm::vec4(background)).at(50 * 100 + 50); }
};

MATCHER_P2(IsNearVector, expected, tolerance,
           testing::PrintToString(std::vector(&expected[0], &expected[0] + expected.length()))) {
  *result_listener << testing::PrintToString(std::vector(&arg[0], &arg[0] + arg.length()));
  return glm::all(glm::lessThanEqual(glm::abs(arg - expected), decltype(expected)(tolerance)));
}

const std::string plain_white = "texture = 'white.pgm'\nsize = 1\n";

TEST_F(TriangleLists, ASpriteIsAQuadInPixelsFromTheTopLeftOrInTheWorld) {
  show(burst("a", "position = [1, 1.5, 0]\nsize = 1\ncolor = [1, 0.21586, 0, 0.2]"));
  const Triangles flat = triangles();
  const Triangles world = triangles([] {
    pm_triangle_desc layout = vertex_layout;
    layout.world_positions = true;
    return layout;
  }());
  ASSERT_EQ(flat.vertices.size(), 4);
  EXPECT_THAT(flat.indices, ElementsAre(0, 1, 2, 0, 2, 3));
  EXPECT_EQ(world.indices, flat.indices);
  for (size_t i = 0; i < 4; ++i) {
    const glm::vec2 uv = std::array<glm::vec2, 4>{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}.at(i);
    EXPECT_EQ(flat.vertices[i].uv, uv);
    EXPECT_THAT(flat.vertices[i].position, IsNearVector(glm::vec3(glm::vec2(60, 10) + 20.0F * uv, 0), 1e-3F));
    EXPECT_THAT(world.vertices[i].position, IsNearVector(glm::vec3(0.5 + uv.x, 2 - uv.y, 0), 1e-5F));
    EXPECT_EQ(flat.vertices[i].color, glm::u8vec4(255, 128, 0, 51));
  }
}

TEST_F(TriangleLists, PixelsAreClippedToThePictureAndTheDepthRange) {
  show(burst("floor", "align = 'flat'\nposition = [0, -1, 0]\nsize = 1000"));
  const Triangles floor = triangles();
  glm::vec2 low(1e9);
  glm::vec2 high(-1e9);
  for (const Vertex& vertex : floor.vertices) {
    low = glm::min(low, glm::vec2(vertex.position));
    high = glm::max(high, glm::vec2(vertex.position));
  }
  EXPECT_THAT(low, IsNearVector(glm::vec2(0, 54), 0.01F)) << "the far plane is 50 m away";
  EXPECT_THAT(high, IsNearVector(glm::vec2(100), 0.01F));

  for (const std::string place : {"0, 0, 9.5", "0, 0, 11", "0, 0, -41", "9, 0, 0"}) {
    show(burst("unseen", "position = [" + place + "]"));
    EXPECT_TRUE(triangles().commands.empty()) << place;
  }
  projection = glm::frustumRH_ZO(-0.25F, 0.25F, -0.25F, 0.25F, 1.0F, 50.0F);
  desc.depth_zero_to_one = true;
  for (const auto& [z, count] : {std::pair("8.9", 1), {"9.1", 0}}) {
    show(burst("near", std::string("position = [0, 0, ") + z + "]"));
    EXPECT_EQ(triangles().commands.size(), count) << z;
  }
}

TEST_F(TriangleLists, BuffersThatAreTooSmallAreNeverOverrun) {
  show(burst("a", "velocity_spread = [3, 3, 3]\ntrail = {}\nblend = 'additive'\ncolor = [9, 9, 9]", 5));
  Triangles whole = triangles();
  const size_t vertex_count = whole.vertices.size();
  const size_t index_count = whole.indices.size();
  ASSERT_EQ(whole.commands.size(), 2);
  for (const auto& [fewer_vertices, fewer_indices] :
       {std::pair<size_t, size_t>(1, 0), {0, 1}, {vertex_count, index_count}, {0, 0}}) {
    std::ranges::fill(whole.vertices, Vertex{.position = glm::vec3(-7)});
    std::ranges::fill(whole.indices, UINT32_MAX);
    whole.buffers.max_vertices = vertex_count - fewer_vertices;
    whole.buffers.max_indices = index_count - fewer_indices;
    const pm_triangle_list list = *pm_build_triangles(host.get(), &desc, &whole.buffers);
    EXPECT_EQ(list.fits, fewer_vertices + fewer_indices == 0);
    EXPECT_EQ(list.command_count, list.fits ? 2 : 0);
    EXPECT_TRUE(list.complete);
    EXPECT_EQ(std::pair(list.vertex_count, list.index_count), std::pair(vertex_count, index_count));
    EXPECT_EQ(std::ranges::count(whole.vertices, glm::vec3(-7), &Vertex::position), fewer_vertices);
    EXPECT_EQ(std::ranges::count(whole.indices, UINT32_MAX), fewer_indices);
  }
  for (const Vertex& vertex : whole.vertices) ASSERT_EQ(vertex.position.z, -7) << "it is not a member of theirs";
  EXPECT_EQ(log, "");
}

TEST_F(TriangleLists, CommandsShareOutTheBuffersAndMayHaveIndicesOfTheirOwn) {
  const std::string group = "sort_group = 'g'\nvelocity_spread = [1, 1, 1]\n";
  show(burst("a", group + "trail = {}", 9) + burst("b", group + "texture = 'ring'", 9));
  desc.mix_materials = true;
  desc.allocate_sprites = [](void*, size_t) -> pm_sprite* { return nullptr; };
  pm_triangle_desc layout = vertex_layout;
  layout.relative_indices = true;
  const Triangles absolute = triangles();
  const Triangles relative = triangles(layout);
  EXPECT_GT(relative.commands.size(), 4);
  std::pair<size_t, size_t> next;
  for (const pm_triangle_command& command : relative.commands) {
    EXPECT_EQ(command.material->part_count, 1);
    EXPECT_EQ(std::pair(command.first_vertex, command.first_index), next);
    next = {command.first_vertex + command.vertex_count, command.first_index + command.index_count};
    for (size_t i = command.first_index; i < next.second; ++i) {
      ASSERT_LT(relative.indices.at(i), command.vertex_count);
      ASSERT_EQ(relative.indices.at(i) + command.first_vertex, absolute.indices.at(i));
    }
  }
  EXPECT_EQ(next, std::pair(relative.vertices.size(), relative.indices.size()));
}

TEST_F(TriangleLists, BadBuffersAreRefused) {
  const auto refusal = [&](void (*spoil)(pm_triangle_desc&)) {
    pm_triangle_desc layout = vertex_layout;
    spoil(layout);
    return pm_build_triangles(host.get(), &desc, &layout) == nullptr ? host.last_error().text : "";
  };
  EXPECT_EQ(refusal([](pm_triangle_desc&) {}), "");
  EXPECT_THAT(refusal([](pm_triangle_desc& d) { d.max_vertices = 1; }), HasSubstr("an array is NULL"));
  EXPECT_THAT(refusal([](pm_triangle_desc& d) { d.max_indices = 1; }), HasSubstr("an array is NULL"));
  EXPECT_THAT(refusal([](pm_triangle_desc& d) { --d.vertex_size; }), HasSubstr("past vertex_size"));
  EXPECT_THAT(refusal([](pm_triangle_desc& d) { d.color_offset = SIZE_MAX; }), HasSubstr("past vertex_size"));
  EXPECT_THAT(refusal([](pm_triangle_desc& d) { d.uv_offset = 12, d.world_positions = true; }), HasSubstr("overlap"));
  EXPECT_EQ(pm_build_triangles(host.get(), &desc, nullptr), nullptr);
  EXPECT_EQ(pm_build_triangles(host.get(), nullptr, &vertex_layout), nullptr);
  EXPECT_EQ(pm_build_triangles(nullptr, &desc, &vertex_layout), nullptr);

  const pm_instance_id stale = 12345;
  desc.instances = &stale;
  desc.instance_count = 1;
  EXPECT_FALSE(pm_build_triangles(host.get(), &desc, &vertex_layout)->complete);
}

TEST_F(TriangleLists, EachBlendHasItsColoursInSrgb) {
  files["white.pgm"] = grey_pixel('\xFF');
  show(burst("a", plain_white + "color = [0.21586, 1, 0, 0.5]"));
  EXPECT_THAT(centre(0.2F), IsNearVector(glm::vec3(89.5, 153, 25.5), 1.0F));
  show(burst("a", plain_white + "color = [0.43172, 0, 0, 0.5]\nblend = 'additive'"));
  EXPECT_THAT(centre(0.2F), IsNearVector(glm::vec3(179, 51, 51), 1.0F));
  show(burst("a", plain_white + "color = [0.21586, 0, 0, 0]\nblend = 'premultiplied'"));
  EXPECT_THAT(centre(0.2F), IsNearVector(glm::vec3(179, 51, 51), 1.0F));
  show(burst("a", plain_white + "color = [0.21586, 0, 0, 1]\nblend = 'premultiplied'"));
  EXPECT_THAT(centre(0.2F), IsNearVector(glm::vec3(128, 0, 0), 1.0F));
}

TEST_F(TriangleLists, BrightLightHasAPaleCoreAndKeepsItsHueAtTheEdge) {
  show(burst("a", "size = 2\ncolor = [9, 0.9, 0.1]\nblend = 'additive'"));
  const std::vector<glm::vec4> picture = triangles().draw();
  EXPECT_EQ(picture.at(50 * 100 + 50).r, 1);
  EXPECT_GT(picture.at(50 * 100 + 50).g, 0.8);
  const glm::vec4 edge = picture.at(50 * 100 + 65);
  EXPECT_GT(edge.r, 0.7) << "as light it is 0.57, which is 0.78 in sRGB";
  EXPECT_NEAR(edge.g / edge.r, 0.36, 0.05);
}

TEST_F(TriangleLists, ACrowdOfAdditiveSpritesIsAboutAsBrightAsTheSumOfTheirLight) {
  for (const int count : {1, 4, 40}) {
    const std::string alpha = std::to_string(1.0 / count);
    show(burst("a", "size = 2\nblend = 'additive'\ncolor = [0.21586, 0.21586, 0.21586, " + alpha + "]", count));
    EXPECT_THAT(centre(), IsNearVector(glm::vec3(128), 15.0F)) << count;
  }
}

TEST_F(TriangleLists, ValuesOutOfAllProportionGiveVerticesInThePicture) {
  for (const std::string align : {"camera", "velocity", "flat", "beam"}) {
    for (const std::string size : {"1e-30", "1e30"}) {
      show(burst("a",
                 "blend = 'additive'\ncolor = [1e4, 0, 0]\nspeed = [0, 1e15]\ncone = 3\nalign = '" + align +
                     "'\nsize = " + size,
                 9) +
           burst("b", "blend = 'additive'"));
      const Triangles all = triangles();
      EXPECT_FALSE(all.vertices.empty());
      for (const Vertex& vertex : all.vertices) {
        ASSERT_THAT(glm::vec4(glm::vec2(vertex.position) / 100.0F, vertex.uv), IsNearVector(glm::vec4(0.5), 0.5F))
            << align << size;
      }
    }
  }
}

TEST_F(TriangleLists, TexturesComeAsEightBitSrgbForEachBlend) {
  using namespace std::string_literals;
  // A TGA of three pixels: orange at 20% alpha, clear, and clear.
  files["a.tga"] = "\0\0\x02\0\0\0\0\0\0\0\0\0\x03\0\x01\0\x20\x28"s + "\0\x80\xFF\x33"s + std::string(8, '\0');
  const auto pixels = [&](const std::string& blend) {
    show(burst("a", "texture = 'a.tga'\nblend = '" + blend + "'"));
    const pm_material material = materials(effect).at(0);
    std::array<uint8_t, 12> bytes{};
    std::memcpy(bytes.data(), pm_texture_pixels(host.get(), material.texture->id, PM_PIXELS_SRGB8 + material.blend),
                12);
    return bytes;
  };
  EXPECT_THAT(pixels("alpha"), ElementsAre(255, 128, 0, 51, 255, 128, 0, 0, 0, 0, 0, 0));
  EXPECT_THAT(std::span<const uint8_t>(pixels("additive")).first(4), ElementsAre(255, 121, 0, 124));
  EXPECT_THAT(pixels("premultiplied"), ElementsAre(255, 128, 0, 51, 0, 0, 0, 0, 0, 0, 0, 0));
  EXPECT_EQ(pm_texture_pixels(host.get(), materials(effect).at(0).texture->id, PM_PIXELS_SRGB8_DISTORT + 1), nullptr);
}

}  // namespace
}  // namespace polymote::test

// Mesh particles, opaque ones and lights, in the draw list and as triangles.
#include "draw_list/fixture.hpp"
#include "draw_list/triangles.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MeshLists : public DrawListFixture {
 protected:
  MeshLists() {
    files["two.obj"] = "mtllib two.mtl\nv 0 0 0\nv 4 0 0\nv 0 3 0\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n";
    files["two.mtl"] = "newmtl a\nKd 1 0 0\nnewmtl b\nmap_Kd grey.pgm\n";
    files["grey.pgm"] = grey_pixel(40);
  }

  InstanceId show(const std::string& text) {
    const InstanceId instance = host.play(load(text));
    host.advance(0.05);
    return instance;
  }
};

TEST_F(MeshLists, AMeshIsOpaqueAndComesBeforeAllThatIsNot) {
  const EffectId loaded = load(burst("smoke", "", 2) + burst("rocks", "mesh = 'two.obj'\nsort_group = 'g'", 3) +
                               burst("coin", "blend = 'opaque'") + burst("glass", "mesh = 'cube'\nblend = 'alpha'", 4));
  play_at(loaded, 0);
  play_at(loaded, 1);
  host.advance(0.05);
  desc.mix_materials = true;
  EXPECT_THAT(command_counts(), ElementsAre(3, 1, 3, 1, 2, 4, 2, 4));
  const pm_material& rocks = *commands()[0].material;
  EXPECT_EQ(rocks.kind, PM_DRAW_MESHES);
  EXPECT_EQ(rocks.blend, PM_BLEND_OPAQUE);
  EXPECT_EQ(rocks.align, PM_ALIGN_ORIENTED);
  EXPECT_EQ(rocks.mesh->radius, 4);
  ASSERT_EQ(rocks.mesh->part_count, 2);
  const pm_mesh_part& grey = *rocks.mesh->parts[1];
  EXPECT_EQ(grey.first_index, 3);
  EXPECT_THAT(grey.texture->wrap, ElementsAre(PM_WRAP_REPEAT, PM_WRAP_REPEAT));
  EXPECT_EQ(*static_cast<const uint8_t*>(pm_texture_pixels(host.get(), grey.texture->id, PM_PIXELS_SRGB8)), 40);
}

TEST_F(MeshLists, AMeshThatIsTranslucentAllOverIsBlended) {
  files["two.mtl"] = "newmtl a\nd 0.4\nnewmtl b\nd 0.8";
  EXPECT_EQ(materials(load(burst("a", "mesh = 'two.obj'"))).at(0).blend, PM_BLEND_ALPHA);
  files["two.mtl"] = "newmtl a\nd 0.4\nnewmtl b";
  EXPECT_EQ(materials(load(burst("a", "mesh = 'two.obj'"), "b.toml")).at(0).blend, PM_BLEND_OPAQUE);
}

TEST_F(MeshLists, OpaqueMeshesOfManyInstancesShareACommand) {
  const EffectId loaded = load(burst("a", "mesh = 'cube'") + burst("b", "mesh = 'sphere'\ntrail = {}"));
  for (int i = 0; i < 5; ++i) play_at(loaded, i);
  host.advance(0.05);
  EXPECT_EQ(command_counts().at(0), 5);
  EXPECT_EQ(command_counts().at(1), 5);
  EXPECT_EQ(std::ranges::count(materials(loaded), PM_BLEND_ALPHA, &pm_material::blend), 1);
}

TEST_F(MeshLists, ATranslucentMeshIsSortedWithItsGroup) {
  show(burst("near", "sort_group = 'g'\nposition = [0, 0, 2]") +
       burst("far", "sort_group = 'g'\nposition = [0, 0, -2]") +
       burst("glass", "sort_group = 'g'\nmesh = 'cube'\nblend = 'alpha'"));
  desc.mix_materials = true;
  ASSERT_THAT(command_counts(), ElementsAre(1, 1, 1));
  EXPECT_EQ(commands()[1].kind, PM_DRAW_MESHES);
  EXPECT_EQ(sprites()[0].position[2], -2);
}

TEST_F(MeshLists, AMeshIsSharedByContentAndReloadsWithTheFilesThatItNames) {
  files["copy.obj"] = files["two.obj"];
  const EffectId loaded = load(burst("a", "mesh = 'two.obj'"));
  const pm_mesh* const other = materials(load(burst("b", "mesh = 'copy.obj'\nlit = true"), "b.toml")).at(0).mesh;
  EXPECT_EQ(materials(loaded).at(0).mesh, other);
  std::vector<uint64_t> ids{other->id};
  for (const auto& [name, bytes] : {std::pair("grey.pgm", grey_pixel(50)), {"two.mtl", "newmtl a\nKd 0 1 0"}}) {
    files[name] = bytes;
    ASSERT_TRUE(host.reload(loaded));
    EXPECT_THAT(ids, testing::Not(testing::Contains(materials(loaded).at(0).mesh->id))) << name;
    ids.push_back(materials(loaded).at(0).mesh->id);
  }
}

TEST_F(MeshLists, BoundsAndOverdrawUseTheMeshsRadius) {
  const InstanceId instance = show(burst("a", "mesh = 'two.obj'\nsize = 0.5", 2000));
  EXPECT_NEAR(host.bounds(instance).value().max.x, 2, 1e-6);
  EXPECT_EQ(sprites().back().size, 0);
  EXPECT_THAT(log, HasSubstr("the meshes of 'a' cover the picture"));
}

TEST_F(MeshLists, AFrameHasALimitOfTriangles) {
  show(burst("a", "mesh = 'sphere'\nsize = 0.001\ncapacity = 40000", 40'000) + burst("b"));
  EXPECT_THAT(command_counts(), ElementsAre(20'000'000 / 528, 1));
  EXPECT_THAT(log, HasSubstr("limit of 20000000 triangles"));
}

TEST_F(MeshLists, TrianglesShowTheFrontFacesFromBackToFront) {
  show(burst("near", "mesh = 'cube'\nsize = 1\ncolor = [0, 1, 0]\nposition = [0, 0, 1]") +
       burst("far", "mesh = 'cube'\nsize = 2\ncolor = [1, 0, 0]\nposition = [0, 0, -1]"));
  const Triangles flat(host.get(), desc);
  ASSERT_EQ(flat.indices.size(), 12);
  EXPECT_EQ(flat.vertices.front().color, glm::u8vec4(255, 0, 0, 255));
  EXPECT_EQ(flat.vertices.back().color, glm::u8vec4(0, 255, 0, 255));
  EXPECT_NEAR(std::abs(flat.vertices.front().position.x - 50), 20, 1e-3);

  pm_triangle_desc layout = vertex_layout;
  layout.world_positions = true;
  const Triangles solid(host.get(), desc, layout);
  EXPECT_EQ(glm::abs(solid.vertices.front().position), glm::vec3(0.5, 0.5, 1.5));
}

TEST_F(MeshLists, TrianglesHaveAMaterialForEachPartsTexture) {
  show(burst("a", "mesh = 'two.obj'"));
  const Triangles triangles(host.get(), desc);
  ASSERT_EQ(triangles.commands.size(), 2);
  for (const size_t part : {0, 1}) {
    const pm_material& material = *triangles.commands[part].material;
    EXPECT_EQ(material.texture, material.mesh->parts[part]->texture);
    EXPECT_TRUE(pm_has_material(host.get(), material.id));
  }
}

TEST_F(MeshLists, TrianglesKeepAMeshsColoursInAnEffectThatBlendsSrgbValues) {
  files["two.mtl"] = "newmtl a\nKd 0.1 0.2 0.8\nnewmtl b\nKd 0.1 0.2 0.8";
  show("color_space = 'srgb'\n" + burst("a", "mesh = 'two.obj'"));
  EXPECT_EQ(Triangles(host.get(), desc).vertices.at(0).color, glm::u8vec4(89, 124, 231, 255));
}

TEST_F(MeshLists, TrianglesHaveTheLightInTheirColours) {
  show(burst("a", "mesh = 'cube'\nlit = true") + burst("b", "lit = true") + burst("c"));
  std::array<pm_light, 2> lights{
      {{PM_LIGHT_DIRECTIONAL, {1, 0, 0}, {0, 0, -5}}, {PM_LIGHT_DIRECTIONAL, {0, 1, 0}, {0, 0, 5}}}};
  pm_triangle_desc layout = vertex_layout;
  layout.lights = lights.data();
  layout.light_count = lights.size();
  const Triangles triangles(host.get(), desc, layout);
  const auto color_in = [&](size_t command) {
    return glm::u8vec3(triangles.vertices.at(triangles.commands.at(command).first_vertex).color);
  };
  EXPECT_EQ(color_in(0), glm::u8vec3(255, 0, 0));
  EXPECT_EQ(color_in(1), glm::u8vec3(255, 0, 0));
  EXPECT_EQ(color_in(2), glm::u8vec3(255));

  lights[1].color[0] = NAN;
  EXPECT_EQ(pm_build_triangles(host.get(), &desc, &layout), nullptr);
  EXPECT_THAT(log, HasSubstr("light 1 needs a colour"));
}

}  // namespace
}  // namespace polymote::test

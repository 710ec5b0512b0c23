// Mesh files as particles draw them.
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "asset/data_files.hpp"
#include "asset/gltf.hpp"
#include "runtime/asset/data/model.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

/// The keys start on line 3 of effect.toml.
Model model_from(const std::string& keys, Files files = {}) {
  files["effect.toml"] = "[[emitter]]\nname = 'a'\n" + keys;
  FileSystem reader(
      [&](const std::string& name) { return files.contains(name) ? std::optional(files.at(name)) : std::nullopt; });
  return *read_description(reader, "effect.toml").emitters.at(0).look.mesh;
}

std::string model_refusal(const std::string& keys, const Files& files = {}) {
  try {
    model_from(keys, files);
  } catch (const Error& error) {
    return to_string(error.diagnostic().where) + ": " + error.what();
  }
  return "it was read";
}

const pm_mesh_vertex& corner_of(const Model& model, size_t index) { return model.vertices.at(model.indices.at(index)); }

/// A triangle that faces +Z, for each primitive. Buffer view 3 holds the bytes "IMAGE".
std::string painted_glb(const std::vector<std::string>& primitives, const std::string& members) {
  std::string list;
  for (const std::string& keys : primitives) list += (list.empty() ? "{" : ", {") + keys + "}";
  return glb(R"("bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 24},
                 {"buffer": 0, "byteOffset": 60, "byteLength": 12}, {"buffer": 0, "byteOffset": 72, "byteLength": 5},
                 {"buffer": 0, "byteOffset": 72, "byteLength": 500}],
                "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                 {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"},
                 {"bufferView": 2, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC4"}],
                "meshes": [{"primitives": [)" +
                 list + "]}], " + members,
             packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 3}) +
                 packed<uint8_t>({255, 255, 255, 51, 0, 255, 0, 255, 0, 0, 255, 255}) + "IMAGE");
}

std::string with_material(int index) {
  return R"("attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}, "material": )" + std::to_string(index);
}

std::string textured_glb(const std::string& image) {
  return painted_glb({with_material(0)},
                     R"("materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
                        "textures": [{"source": 0}], "images": [{)" +
                         image + "}]");
}

TEST(ReadModel, BuiltInMeshesAreOneUnitAcrossAndFaceOutwards) {
  for (const auto& [name, radius] : {std::pair("mesh = 'cube'", std::sqrt(0.75)), {"mesh = 'Sphere'", 0.5}}) {
    const Model model = model_from(name);
    EXPECT_NEAR(model.radius(), radius, 1e-6);
    for (size_t first = 0; first < model.indices.size(); first += 3) {
      const auto at = [&](size_t corner) { return glm::make_vec3(corner_of(model, first + corner).position); };
      const glm::vec3 front = glm::normalize(glm::cross(at(1) - at(0), at(2) - at(0)));
      ASSERT_GT(glm::dot(front, at(0)), 0.45F) << name;
      ASSERT_GT(glm::dot(front, glm::make_vec3(corner_of(model, first).normal)), 0.95F) << name;
    }
  }
}

TEST(ReadModel, AHeightFieldHasItsOutermostPixelsOnItsEdges) {
  const Model field =
      height_field_model({DataKind::image, {3, 2, 1}, {Buffer::of(std::vector<float>{0, 0.5, 1, 0, 0.5, 1})}});
  ASSERT_EQ(field.vertices.size(), 6);
  EXPECT_THAT(field.vertices[0].position, ElementsAre(-0.5, 0, -0.5));
  EXPECT_THAT(field.vertices[4].position, ElementsAre(0, 0.5, 0.5));
  EXPECT_THAT(field.vertices[5].position, ElementsAre(0.5, 1, 0.5));
  EXPECT_THAT(field.vertices[5].normal, ElementsAre(FloatNear(-0.7071F, 1e-4F), FloatNear(0.7071F, 1e-4F), 0));
}

TEST(ReadModel, GltfColoursGoIntoTheVerticesOfOnePart) {
  const std::string file = painted_glb({with_material(0), with_material(1)},
                                       R"("materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 0]}},
                 {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.25, 1, 0.5]}}])");
  const Model model = model_from("mesh = 'a.glb'", {{"a.glb", file}});
  ASSERT_EQ(model.parts.size(), 1);
  EXPECT_THAT(corner_of(model, 0).color, ElementsAre(0.5, 1, 1, 1));
  EXPECT_THAT(corner_of(model, 3).color, ElementsAre(1, 0.25, 1, FloatNear(0.1F, 1e-6F)));
  EXPECT_THAT(corner_of(model, 4).color, ElementsAre(0, 0.25, 0, 0.5));
  EXPECT_THAT(corner_of(model, 1).uv, ElementsAre(2, 0));
  EXPECT_THAT(corner_of(model, 1).normal, ElementsAre(0, 0, 1));
}

TEST(ReadModel, GltfTexturesHaveTheirSamplersMasksAndTransforms) {
  const std::string file = painted_glb({with_material(0), with_material(1), with_material(0)}, R"("materials": [
      {"doubleSided": true, "alphaMode": "MASK", "alphaCutoff": 0.125,
       "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
      {"pbrMetallicRoughness": {"baseColorTexture": {"index": 1,
       "extensions": {"KHR_texture_transform": {"offset": [1, 0.5], "scale": [2, 1]}}}}}],
      "textures": [{"source": 0, "sampler": 0}, {"source": 0}], "images": [{"bufferView": 3}],
      "samplers": [{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}])");
  const Model model = model_from("mesh = 'a.glb'", {{"a.glb", file}});
  ASSERT_EQ(model.parts.size(), 2);
  const std::shared_ptr<const ModelImage> image = model.parts[0].surface.image;
  EXPECT_EQ(model.parts[0].surface, (Surface{image, 0.125F, {PM_WRAP_CLAMP, PM_WRAP_MIRROR}, true, true}));
  EXPECT_EQ(model.parts[1].surface, (Surface{image, 0.0F}));
  EXPECT_EQ(model.parts[1].first_index, 6);
  EXPECT_THAT(corner_of(model, 7).uv, ElementsAre(5, 0.5));
}

TEST(ReadModel, AGltfImageMayBeInsideTheFileOrBesideIt) {
  for (const char* image : {R"("bufferView": 3)", R"("uri": "data:image/png;base64,SU1BR0U=")",
                            R"("uri": "data:image/webp;base64,SU1BR0U=")", R"("uri": "maps/a%20b+c.png")",
                            R"("uri": "C:\\Users\\me\\moved.png")"}) {
    const Model model =
        model_from("mesh = 'in/a.glb'",
                   {{"in/a.glb", textured_glb(image)}, {"in/maps/a b+c.png", "IMAGE"}, {"in/moved.png", "IMAGE"}});
    EXPECT_EQ(model.parts.at(0).surface.image->bytes, "IMAGE") << image;
  }
}

TEST(ReadModel, AnEmittersTextureSparesTheFilesOwn) {
  const Files files{{"a.glb", textured_glb(R"("uri": "absent.png")")}};
  EXPECT_THAT(model_refusal("mesh = 'a.glb'", files),
              testing::AllOf(HasSubstr("effect.toml:3"), HasSubstr("absent.png")));
  EXPECT_EQ(model_from("mesh = 'a.glb'\ntexture = 'ring'", files).parts.at(0).surface.image, nullptr);
  EXPECT_EQ(refusal_of("{ mesh = 'a.glb' }", files), "it was read");
}

TEST(ReadModel, AnObjHasItsMaterialsAndHardEdges) {
  const Files files{
      {"a.obj",
       "mtllib my rock.mtl\r\nv 0 0 0\nv 1 0 0\nv 0 1 0 1 0 0\nvt 0.25 0\nvn 0 0 2\nvn 1 0 0\n"
       "usemtl Material #25\nf 1//1 2//1 3//1\nusemtl bark \nf 1/1/2 2/1/2 3/-1/2\nusemtl bare\nf 1 2 3"},
      {"my rock.mtl",
       "newmtl Material #25\r\nKd 0.5 0.25 1\r\nd 0.5\r\nnewmtl bark\nKd 0 0 0\nmap_Kd -clamp on maps\\my bark.png\n"
       "newmtl bare\nnewmtl unused\nmap_Kd absent.png\n"},
      {"maps/my bark.png", "BARK"}};
  const Model model = model_from("mesh = 'a.obj'", files);
  ASSERT_EQ(model.parts.size(), 2);
  EXPECT_THAT(corner_of(model, 0).color, ElementsAre(0.5, 0.25, 1, 0.5));
  EXPECT_THAT(corner_of(model, 2).color, ElementsAre(FloatNear(0.5, 1e-6F), 0, 0, 0.5));
  EXPECT_THAT(corner_of(model, 0).normal, ElementsAre(0, 0, 1));
  EXPECT_THAT(corner_of(model, 3).color, ElementsAre(1, 1, 1, 1));
  EXPECT_EQ(model.parts[1].surface.image->bytes, "BARK");
  EXPECT_THAT(model.parts[1].surface.wrap, ElementsAre(PM_WRAP_CLAMP, PM_WRAP_CLAMP));
  EXPECT_THAT(corner_of(model, 6).color, ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(corner_of(model, 6).normal, ElementsAre(1, 0, 0));
  EXPECT_THAT(corner_of(model, 6).uv, ElementsAre(0.25, 1));
  EXPECT_FALSE(model.warning);
}

TEST(ReadModel, AnObjWithoutNormalsIsSmoothWithinItsGroups) {
  const std::string points = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
  const std::string faces = "f 1 2 3\nf 1 4 2\n";
  EXPECT_THAT(corner_of(model_from("mesh = 'a.obj'", {{"a.obj", points + "s off\n" + faces}}), 0).normal,
              ElementsAre(0, 0, 1));
  const Model smooth = model_from("mesh = 'a.obj'", {{"a.obj", points + "s 1\n" + faces}});
  EXPECT_THAT(corner_of(smooth, 0).normal, ElementsAre(0, FloatNear(0.7071F, 1e-4F), FloatNear(0.7071F, 1e-4F)));
  EXPECT_EQ(smooth.vertices.size(), 4);
}

TEST(ReadModel, AnObjWithoutItsMtlIsWhiteWithAWarning) {
  Files files{{"a.obj", "mtllib old.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3"}};
  EXPECT_THAT(model_from("mesh = 'a.obj'", files).warning.value().message, HasSubstr("'old.mtl'"));
  files["a.mtl"] = "newmtl red\nKd 1 0 0";
  EXPECT_THAT(corner_of(model_from("mesh = 'a.obj'", files), 0).color, ElementsAre(1, 0, 0, 1));
}

/// A triangle whose first corner has the texture coordinate (0.5, 0.25), with these statements as its material.
Model triangle_with(const std::string& material, const std::string& name = "m") {
  return model_from(
      "mesh = 'a.obj'",
      {{"a.obj", "mtllib \"my m.mtl\"\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nusemtl " + name + "\nf 1/1 2/1 3/1"},
       {"my m.mtl", "newmtl m\n" + material},
       {"Map #1.png", "IMAGE"}});
}

TEST(ReadModel, AnMtlTextureIsFoundHoweverItsLineIsWritten) {
  const std::map<std::string, glm::vec2> lines{{"map_Kd -s 2 3 Map #1.png", {1, 0.25}},
                                               {"map_Kd -o 0.25 -bm 1 -cc off Map #1.png", {0.75, 0.75}},
                                               {"map_Kd -mm 0 1 -s 2 2 1 -o 1 0.5 0 Map #1.png", {2, 0}},
                                               {"map_Kd \"Map #1.png\"", {0.5, 0.75}},
                                               {"\tmap_kd Map #1.png # bark", {0.5, 0.75}}};
  for (const auto& [line, uv] : lines) {
    const Model model = triangle_with("Kd 0 0 0\n" + line);
    EXPECT_NE(model.parts.at(0).surface.image, nullptr) << line;
    EXPECT_THAT(corner_of(model, 0).uv, ElementsAre(uv.x, uv.y)) << line;
    EXPECT_THAT(corner_of(model, 0).color, ElementsAre(1, 1, 1, 1)) << line;
  }
  EXPECT_THAT(corner_of(triangle_with("Kd 0.5 # grey\nmap_Kd ."), 0).color, ElementsAre(0.5, 0.5, 0.5, 1));
}

TEST(ReadModel, AnMtlsOpacityIsItsDOrElseWhatItsTrLeaves) {
  const std::map<std::string, float> materials{
      {"Tr 0.25", 0.75}, {"Tr 0.25\nd 0.5", 0.5}, {"d -halo 0.5\nTr 0.25", 0.5}, {"d 0", 1}, {"Tr 1", 1}};
  for (const auto& [material, alpha] : materials)
    EXPECT_EQ(corner_of(triangle_with(material), 0).color[3], alpha) << material;
  EXPECT_THAT([] { triangle_with("d 0,5"); }, testing::ThrowsMessage<Error>(HasSubstr("'0,5' is not a number")));
}

TEST(ReadModel, WhatAnMtlCannotGiveIsAWarning) {
  EXPECT_THAT(triangle_with("", "other").warning.value().message, HasSubstr("the material 'other'"));
  EXPECT_FALSE(triangle_with("", "(null)").warning);
  EXPECT_THAT(triangle_with("map_Kd Map #1.png\nmap_d mask.png").warning.value().message, HasSubstr("'mask.png'"));
  EXPECT_FALSE(triangle_with("map_Kd Map #1.png\nmap_d Map #1.png").warning);
}

TEST(ReadModel, AMistakeIsRefusedWhereItIs) {
  const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  Files files{{"uv.obj", triangle + "vt 0 0\nf 1/1 2/1 3/2"},
              {"comma.obj", "mtllib comma.mtl\n" + triangle + "f 1 2 3"},
              {"comma.mtl", "newmtl a\nKd 0,5 0,5 0,5"},
              {"view.glb", textured_glb(R"("bufferView": 4)")},
              {"material.glb", painted_glb({with_material(1)}, R"("materials": [{}])")},
              {"many.obj", "mtllib many.mtl\n" + triangle}};
  for (size_t i = 0; i <= max_model_parts; ++i) {
    files["many.obj"] += fmt::format("usemtl m{}\nf 1 2 3\n", i);
    files["many.mtl"] += fmt::format("newmtl m{0}\nmap_Kd {0}.png\n", i);
    files[fmt::format("{}.png", i)] = "IMAGE";
  }
  const std::vector<std::array<const char*, 3>> cases{
      {"mesh = 'rock'", "effect.toml:3", "cube or sphere"},
      {"mesh = 'rock.glb'", "effect.toml:3", "rock.glb"},
      {"mesh = 'uv.obj'", "uv.obj:5", "texture coordinate 2"},
      {"mesh = 'comma.obj'", "comma.mtl:2", "'0,5' is not a number"},
      {"mesh = 'view.glb'", "effect.toml:3", "past the end of its buffer"},
      {"mesh = 'material.glb'", "effect.toml:3", "material 1, which does not exist"},
      {"mesh = 'many.obj'", "effect.toml:3", "limit of 32 materials"},
      {"mesh = 'cube'\nalign = 'beam'", "effect.toml:3", "in place of meshes"},
      {"mesh = 'cube'\nsoft = 1", "effect.toml:4", "cannot fade"},
      {"lit = true\nalign = 'beam'", "effect.toml:3", "no surface to light"}};
  for (const auto& [keys, where, cause] : cases)
    EXPECT_THAT(model_refusal(keys, files), testing::AllOf(testing::StartsWith(where), HasSubstr(cause))) << keys;
}

}  // namespace
}  // namespace polymote::test

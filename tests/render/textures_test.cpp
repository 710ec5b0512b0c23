// The built-in pictures, image files and mipmaps.
#include <gmock/gmock.h>
#include <stb_image_write.h>

#include <cmath>
#include <numbers>

#include "render/fixture.hpp"
#include "runtime/asset/images/built_in_textures.hpp"
#include "runtime/asset/images/texture_files.hpp"

namespace polymote::test {
namespace {

using images::Texels;
using testing::HasSubstr;

Texels read_texels(const std::filesystem::path& file, const Location& named_at, bool premultiplied = false) {
  FileSystem files;
  return images::decode_texels(images::read_image_file(files, file, named_at), "the texture '" + file.string() + "'",
                               named_at, {.times_alpha = !premultiplied});
}

/// At a distance from the centre, where the edge is 1, and an angle clockwise from the top.
double alpha_at(const Texels& texels, double radius, double angle) {
  const double half = texels.size.width / 2.0;
  const auto x = static_cast<size_t>(half * (1 + radius * std::sin(angle)));
  const auto y = static_cast<size_t>(half * (1 - radius * std::cos(angle)));
  return texels.values.at(y * texels.size.width + x)[3] / 65535.0;
}

TEST(BuiltInTextures, AreClearAtTheirEdgesAndNeverDarkWhereThin) {
  for (size_t which = 0; which < built_in_texture_names.size(); ++which) {
    SCOPED_TRACE(built_in_texture_names.at(which));
    const Texels texels = images::built_in_texels(static_cast<BuiltInTexture>(which));
    const auto side = static_cast<size_t>(texels.size.width);
    int most = 0;
    for (size_t index = 0; index < texels.values.size(); ++index) {
      const int light = texels.values[index][0];
      const int alpha = texels.values[index][3];
      most = std::max(most, alpha);
      ASSERT_LE(light, alpha);
      ASSERT_GE(light + 1, alpha < 10'000 ? alpha / 3 : 0);
      const bool on_edge = (index % side + 1) % side < 2 || (index / side + 1) % side < 2;
      ASSERT_TRUE(!on_edge || alpha < 8) << index;
    }
    EXPECT_GT(most, 60'000);
  }
}

TEST(BuiltInTextures, HaveTheirShapes) {
  constexpr double sixth = std::numbers::pi / 3;
  const Texels flake = images::built_in_texels(BuiltInTexture::flake);
  const Texels ring = images::built_in_texels(BuiltInTexture::ring);
  const Texels smoke = images::built_in_texels(BuiltInTexture::smoke);
  std::vector<double> smoke_rim;
  for (int arm = 0; arm < 6; ++arm) {
    EXPECT_GT(alpha_at(flake, 0.8, arm * sixth), 0.9);
    EXPECT_LT(alpha_at(flake, 0.8, (arm + 0.5) * sixth), 0.02);
    EXPECT_GT(alpha_at(ring, 0.86, arm), 0.9);
    EXPECT_EQ(alpha_at(ring, 0.3, arm), 0);
    EXPECT_GT(alpha_at(smoke, 0.15, arm), 0.5);
    smoke_rim.push_back(alpha_at(smoke, 0.65, arm));
  }
  const auto [thinnest, thickest] = std::minmax_element(smoke_rim.begin(), smoke_rim.end());
  EXPECT_GT(*thickest - *thinnest, 0.15);
  EXPECT_EQ(smoke.values, images::built_in_texels(BuiltInTexture::smoke).values);

  const Texels petal = images::built_in_texels(BuiltInTexture::petal);
  EXPECT_EQ(alpha_at(petal, 0.85, 0), 0);  // the notch
  EXPECT_EQ(alpha_at(petal, 0.7, 0.6), 1);
  EXPECT_EQ(alpha_at(petal, 0.7, std::numbers::pi - 0.8), 0);
}

/// A 16 by 8 picture, red above and blue below, in each format.
std::map<std::string, std::string> encodings() {
  std::vector<std::array<uint8_t, 4>> texels(128, {0, 0, 255, 255});
  std::fill_n(texels.begin(), 64, std::array<uint8_t, 4>{255, 0, 0, 255});
  const auto append = [](void* bytes, void* data, int size) {
    static_cast<std::string*>(bytes)->append(static_cast<char*>(data), size);
  };
  std::map<std::string, std::string> files{{"a.png", png_of(16, texels)}};
  stbi_write_jpg_to_func(append, &files["a.jpg"], 16, 8, 4, texels.data(), 100);
  for (const int runs : {0, 1}) {
    stbi_write_tga_with_rle = runs;
    stbi_write_tga_to_func(append, &files[runs != 0 ? "runs.tga" : "plain.tga"], 16, 8, 4, texels.data());
  }
  return files;
}

class TextureFiles : public testing::Test {
 protected:
  /// The error that reading these bytes gives, which must be located; or nothing.
  std::string refusal(std::string_view bytes) const {
    try {
      read_texels(folder.write("image", bytes), {"effect.toml", 7});
      return "";
    } catch (const Error& error) {
      EXPECT_EQ(to_string(error.diagnostic().where), "effect.toml:7");
      return error.what();
    }
  }

  Folder folder;
};

TEST_F(TextureFiles, EachFormatIsReadUpright) {
  for (const auto& [name, bytes] : encodings()) {
    const Texels texels = read_texels(folder.write(name, bytes), {});
    ASSERT_EQ(texels.size, (render::Size{16, 8})) << name;
    EXPECT_GT(texels.values.front()[0], 62'000) << name;
    EXPECT_LT(texels.values.front()[2], 500) << name;
    EXPECT_GT(texels.values.back()[2], 62'000) << name;
    EXPECT_EQ(texels.values.back()[3], 65'535) << name;
  }
}

TEST_F(TextureFiles, AFileCutShortIsRefused) {
  for (const auto& [name, bytes] : encodings()) {
    for (size_t length = 0; length < bytes.size(); length += length + 20 < bytes.size() ? 13 : 1) {
      ASSERT_THAT(refusal(bytes.substr(0, length)), HasSubstr("cannot read the texture")) << name << " at " << length;
    }
  }
}

TEST_F(TextureFiles, AFlippedBitInAPngIsRefused) {
  const std::string png = encodings().at("a.png");
  constexpr size_t last_checksum = 4;
  for (size_t index = 0; index < png.size() - last_checksum; ++index) {
    std::string damaged = png;
    damaged[index] ^= 4;
    ASSERT_NE(refusal(damaged), "") << index;
  }
}

TEST_F(TextureFiles, APngWithFewerPixelsThanItsHeaderSaysIsRefused) {
  constexpr size_t header = 33;
  const std::string small = png_of(1, {{}});
  const std::string large = png_of(128, std::vector<std::array<uint8_t, 4>>(128UL * 128));
  EXPECT_THAT(refusal(large.substr(0, header) + small.substr(header)), HasSubstr("it is damaged"));
}

TEST_F(TextureFiles, AVastImageIsRefusedFromItsHeader) {
  std::string header = encodings().at("plain.tga").substr(0, 18);
  header.replace(12, 4, "\xFF\xFF\xFF\xFF");
  EXPECT_THAT(refusal(header), HasSubstr("is 65535x65535; make it from 1 to 4096 pixels a side"));
}

TEST_F(TextureFiles, PremultipliedColoursAreTakenAsTheyAre) {
  const auto file = folder.write("a.png", png_of(1, {{255, 0, 0, 51}}));
  EXPECT_EQ(read_texels(file, {}).values.at(0), (std::array<uint16_t, 4>{13'107, 0, 0, 13'107}));
  EXPECT_EQ(read_texels(file, {}, true).values.at(0), (std::array<uint16_t, 4>{65'535, 0, 0, 13'107}));
}

using Mipmaps = PreviewFixture;

TEST_F(Mipmaps, AShrunkenTextureKeepsItsLight) {
  // Stripes a texel wide, half of them clear and green. From afar they are an even half of red.
  std::vector<std::array<uint8_t, 4>> stripes(64UL * 64, {255, 0, 0, 255});
  for (size_t index = 0; index < stripes.size(); index += 2) stripes[index] = {0, 255, 0, 0};
  auto files = effect(sprite("a", "texture = 'stripes.png'\nsize = 0.55"));
  files["stripes.png"] = png_of(64, stripes);
  const render::Image image = draw(files);
  for (int x = 46; x < 54; ++x) EXPECT_NEAR(pixel(image, x, 50)[0], 188, 2);
  EXPECT_EQ(total_light(image), 0);
}

}  // namespace
}  // namespace polymote::test

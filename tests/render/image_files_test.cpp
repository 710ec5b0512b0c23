// What image files say about their pixels: orientation, alpha and gamma.
#include <gmock/gmock.h>
#include <spng.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cmath>
#include <functional>

#include "runtime/asset/images/texture_files.hpp"

namespace polymote::test {
namespace {

using namespace std::string_literals;
using images::Texels;
using testing::ElementsAre;
using testing::HasSubstr;
using Rgba = std::array<uint8_t, 4>;

Texels decode(std::string_view bytes) { return images::decode_texels(bytes, "the texture 'image'", {}); }

std::string refusal(std::string_view bytes) {
  try {
    decode(bytes);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

struct Picture {
  Size size;
  std::vector<Rgba> pixels;
};

/// 32 by 16. The top is red and then green, and the bottom is blue and then white.
Picture quarters() {
  constexpr std::array<Rgba, 4> colors{{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}}};
  Picture picture{{32, 16}};
  for (size_t index = 0; index < picture.size.area(); ++index) {
    picture.pixels.push_back(colors.at(index / 256 * 2 + index % 32 / 16));
  }
  return picture;
}

/// The initials of the colours at the top left, top right, bottom left and bottom right.
std::string corners(const Texels& texels) {
  const auto width = static_cast<size_t>(texels.size.width);
  std::string initials;
  for (const size_t index : {size_t{0}, width - 1, texels.values.size() - width, texels.values.size() - 1}) {
    const auto& [red, green, blue, alpha] = texels.values.at(index);
    initials += "krgybmcw"[(red >> 15U) + 2 * (green >> 15U) + 4 * (blue >> 15U)];
  }
  return initials;
}

/// A TIFF header and one entry.
std::string exif(int orientation, bool big_endian = false) {
  const char value = static_cast<char>(orientation);
  return big_endian ? "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + value + "\0\0\0\0\0\0"s
                    : "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + value + "\0\0\0\0\0\0\0"s;
}

std::string segment(char marker, const std::string& content) {
  return "\xFF"s + marker + '\0' + static_cast<char>(content.size() + 2) + content;
}

void append_bytes(void* bytes, void* data, int size) {
  static_cast<std::string*>(bytes)->append(static_cast<char*>(data), size);
}

std::string jpeg(const Picture& picture, const std::string& segments) {
  std::string file;
  stbi_write_jpg_to_func(append_bytes, &file, picture.size.width, picture.size.height, 4, picture.pixels.data(), 100);
  return file.insert(2, segments);
}

std::string png(spng_ihdr header, std::span<const std::byte> pixels, const std::function<void(spng_ctx*)>& add_chunks) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(encoder.get(), &header);
  add_chunks(encoder.get());
  int status = spng_encode_image(encoder.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  EXPECT_EQ(status, SPNG_OK) << spng_strerror(status);
  size_t length = 0;
  const std::unique_ptr<void, void (*)(void*)> bytes(spng_get_png_buffer(encoder.get(), &length, &status), std::free);
  return {static_cast<const char*>(bytes.get()), length};
}

std::string png(const Picture& picture, const std::function<void(spng_ctx*)>& add_chunks) {
  const spng_ihdr header{static_cast<uint32_t>(picture.size.width), static_cast<uint32_t>(picture.size.height), 8,
                         SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  return png(header, std::as_bytes(std::span(picture.pixels)), add_chunks);
}

std::string png_with_exif(const Picture& picture, std::string block) {
  spng_exif chunk{block.size(), block.data()};
  return png(picture, [&](spng_ctx* encoder) { spng_set_exif(encoder, &chunk); });
}

WebPData data_of(const std::string& bytes) { return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()}; }

std::string webp(const Picture& picture, bool lossless) {
  const auto [width, height] = picture.size;
  const uint8_t* const pixels = picture.pixels.front().data();
  uint8_t* bytes = nullptr;
  const size_t length = lossless ? WebPEncodeLosslessRGBA(pixels, width, height, 4 * width, &bytes)
                                 : WebPEncodeRGBA(pixels, width, height, 4 * width, 100, &bytes);
  std::string file(reinterpret_cast<const char*>(bytes), length);
  WebPFree(bytes);
  return file;
}

std::string webp_with_exif(const Picture& picture, const std::string& block) {
  const std::string plain = webp(picture, true);
  const WebPData image = data_of(plain);
  const WebPData chunk = data_of(block);
  WebPMux* const mux = WebPMuxCreate(&image, 1);
  WebPMuxSetChunk(mux, "EXIF", &chunk, 1);
  WebPData whole{};
  WebPMuxAssemble(mux, &whole);
  std::string file(reinterpret_cast<const char*>(whole.bytes), whole.size);
  WebPDataClear(&whole);
  WebPMuxDelete(mux);
  return file;
}

TEST(ImageFiles, EachExifOrientationIsObeyedInEachFormat) {
  const std::array expected{"rgbw", "grwb", "wbgr", "bwrg", "rbgw", "brwg", "wgbr", "gwrb"};
  const std::string prefix = "Exif\0\0"s;
  const std::string others =
      segment('\xFE', "a comment") + segment('\xEC', "Ducky") + segment('\xE1', "XMP shares the marker");
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string block = exif(orientation, orientation % 3 == 0);
    for (const std::string& file :
         {jpeg(quarters(), others + segment('\xE1', prefix + block)), png_with_exif(quarters(), block),
          webp_with_exif(quarters(), block), webp_with_exif(quarters(), prefix + block)}) {
      const Texels texels = decode(file);
      EXPECT_EQ(corners(texels), expected.at(orientation - 1)) << orientation << file.substr(1, 3);
      EXPECT_EQ(texels.size, orientation <= 4 ? (Size{32, 16}) : (Size{16, 32}));
    }
  }
}

TEST(ImageFiles, APngsExifMayFollowItsPixels) {
  std::string file = png_with_exif(quarters(), exif(6));
  const size_t start = file.find("eXIf") - 4;
  const std::string chunk = file.substr(start, exif(6).size() + 12);
  file.erase(start, chunk.size());
  file.insert(file.size() - 12, chunk);
  EXPECT_EQ(corners(decode(file)), "brwg");
}

TEST(ImageFiles, UnusableExifLeavesThePictureAsItIs) {
  for (const std::string& block : {exif(0), exif(9), exif(6).substr(0, 14), "II*\0\xF0\xFF\xFF\xFF"s, "?"s}) {
    EXPECT_EQ(corners(decode(jpeg(quarters(), segment('\xE1', "Exif\0\0"s + block)))), "rgbw");
    EXPECT_EQ(corners(decode(webp_with_exif(quarters(), block))), "rgbw");
  }
}

TEST(ImageFiles, APngsGammaCountsUnlessItHasSrgbOrAProfile) {
  const auto light = [](
                         double gamma, const std::function<void(spng_ctx*)>& more = [](spng_ctx*) {}) {
    const Texels texels = decode(png({{1, 1}, {{128, 128, 128, 51}}}, [&](spng_ctx* encoder) {
      spng_set_gama(encoder, gamma);
      more(encoder);
    }));
    EXPECT_EQ(texels.values.at(0)[3], 13'107) << "alpha is always linear";
    return texels.values.at(0)[0] / 13'107.0;
  };
  constexpr double as_srgb = 0.21586;
  EXPECT_NEAR(light(1), 128 / 255.0, 1e-4);
  EXPECT_NEAR(light(1 / 1.8), std::pow(128 / 255.0, 1.8), 1e-4);
  EXPECT_NEAR(light(0.45455), as_srgb, 1e-4);
  EXPECT_NEAR(light(1, [](spng_ctx* encoder) { spng_set_srgb(encoder, 0); }), as_srgb, 1e-4);
  std::string bytes(200, 'p');
  spng_iccp profile{"name", bytes.size(), bytes.data()};
  EXPECT_NEAR(light(1, [&](spng_ctx* encoder) { spng_set_iccp(encoder, &profile); }), as_srgb, 1e-4);
}

TEST(ImageFiles, APngKeepsSixteenBitsAndItsClearColour) {
  const std::array<uint16_t, 2> greys{300, 7};
  spng_trns clear{.gray = 7};
  const Texels texels =
      decode(png({2, 1, 16, SPNG_COLOR_TYPE_GRAYSCALE}, std::as_bytes(std::span(greys)), [&](spng_ctx* encoder) {
        spng_set_gama(encoder, 1);
        spng_set_trns(encoder, &clear);
      }));
  EXPECT_THAT(texels.values, ElementsAre(ElementsAre(300, 300, 300, 65'535), ElementsAre(0, 0, 0, 0)));
}

TEST(ImageFiles, WebpIsReadLossyOrLosslessWithItsAlpha) {
  Picture picture = quarters();
  picture.pixels[5][3] = 51;
  for (const bool lossless : {false, true}) {
    const std::string file = webp(picture, lossless);
    const Texels texels = decode(file);
    EXPECT_EQ(corners(texels), "rgbw");
    EXPECT_EQ(texels.values.at(5)[3], 13'107);
    EXPECT_EQ(texels.values == decode(png(picture, [](spng_ctx*) {})).values, lossless);
    for (size_t length = 4; length < file.size(); ++length) {
      ASSERT_THAT(refusal(file.substr(0, length)), HasSubstr("cut short")) << length;
    }
  }
}

TEST(ImageFiles, AVastPngOrWebpIsRefusedFromItsHeader) {
  const Picture wide{{4097, 1}, std::vector<Rgba>(4097)};
  EXPECT_THAT(refusal(png(wide, [](spng_ctx*) {}).substr(0, 33)), HasSubstr("is 4097x1; make it from 1 to 4096"));
  EXPECT_THAT(refusal(webp(wide, true)), HasSubstr("is 4097x1; make it from 1 to 4096"));
}

TEST(ImageFiles, AJpegStaysUprightInAGameThatTellsStbToFlipItsOwn) {
  stbi_set_flip_vertically_on_load(1);
  EXPECT_EQ(corners(decode(jpeg(quarters(), ""))), "rgbw");
  stbi_set_flip_vertically_on_load(0);
}

TEST(ImageFiles, ABitmapThatIsCutShortIsRefused) {
  const Picture picture = quarters();
  std::string file;
  stbi_write_bmp_to_func(append_bytes, &file, picture.size.width, picture.size.height, 4, picture.pixels.data());
  EXPECT_EQ(corners(decode(file)), "rgbw");
  EXPECT_THAT(refusal(file.substr(0, file.size() - 1)), HasSubstr("cut short"));
}

/// Of 2 by 2 pixels. `palette` is the five bytes that describe one.
std::string tga(char type, char bits, char descriptor, const std::string& data, const std::string& palette = "") {
  return "\x02"s + static_cast<char>(!palette.empty()) + type + (palette.empty() ? "\0\0\0\0\0"s : palette) +
         "\0\0\0\0\x02\0\x02\0"s + bits + descriptor + "id" + data;
}

std::vector<int> alphas(const std::string& file) {
  std::vector<int> levels;
  for (const auto& texel : decode(file).values) levels.push_back(texel[3] / 257);
  return levels;
}

TEST(ImageFiles, ATgaMayStartInAnyCorner) {
  const std::string pixels = "\0\0\xFF\0\xFF\0\xFF\0\0\xFF\xFF\xFF"s;
  for (const auto& [descriptor, expected] :
       std::map<char, std::string>{{0x00, "bwrg"}, {0x10, "wbgr"}, {0x20, "rgbw"}, {0x30, "grwb"}}) {
    EXPECT_EQ(corners(decode(tga(2, 24, descriptor, pixels))), expected);
    EXPECT_EQ(corners(decode(tga(10, 24, descriptor, '\x03' + pixels))), expected);
  }
}

TEST(ImageFiles, ATgasAlphaBitsAreObeyed) {
  const std::string sixteen = "\0\xFC\xE0\x03\x1F\x80\xFF\x7F"s;
  EXPECT_THAT(alphas(tga(2, 16, 0x21, sixteen)), ElementsAre(255, 0, 255, 0));
  EXPECT_THAT(alphas(tga(2, 16, 0x20, sixteen)), testing::Each(255));
  EXPECT_EQ(corners(decode(tga(2, 16, 0x20, sixteen))), "rgbw");
  EXPECT_THAT(alphas(tga(10, 16, 0x21, "\x82\0\xFC\0\x1F\0"s)), ElementsAre(255, 255, 255, 0));
  EXPECT_THAT(alphas(tga(3, 16, 0x28, "a\x01z\x02z\x03z\x04")), ElementsAre(1, 2, 3, 4));

  EXPECT_THAT(alphas(tga(10, 32, 0x28, "\x83rgb\0"s)), testing::Each(0));
  EXPECT_THAT(alphas(tga(10, 32, 0x20, "\x83rgb\0"s)), testing::Each(255)) << "padding";
  EXPECT_THAT(alphas(tga(10, 32, 0x20, "\x83rgb\x40"s)), testing::Each(64)) << "alpha that was not declared";
}

TEST(ImageFiles, ATgasPaletteMayStartAtAnyIndex) {
  const std::string from_five = "\x05\0\x02\0\x10"s;
  const std::string colors = "\0\xFC\x1F\0"s;
  EXPECT_THAT(alphas(tga(1, 8, 0x21, colors + "\x05\x06\x06\x05", from_five)), ElementsAre(255, 0, 0, 255));
  EXPECT_EQ(corners(decode(tga(1, 8, 0x20, colors + "\x05\x06\x06\x05", from_five))), "rbbr");
  EXPECT_THAT(refusal(tga(1, 8, 0x20, colors + "\x05\x06\x04\x05", from_five)), HasSubstr("not in its palette"));
}

}  // namespace
}  // namespace polymote::test

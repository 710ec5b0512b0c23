#include "render/image_damage.hpp"

#include <stb_image.h>

#include <array>
#include <memory>
#include <string>

namespace polymote::render {
namespace {

constexpr std::string_view cut_short = "it is cut short";

/// Bytes past the end count as 0.
size_t big_endian(std::string_view bytes, size_t at, size_t count = 1) {
  size_t value = 0;
  for (size_t index = at; index < at + count; ++index) {
    value = value << 8U | (index < bytes.size() ? static_cast<uint8_t>(bytes[index]) : 0U);
  }
  return value;
}

uint32_t crc32(std::string_view bytes) {
  static constexpr auto table = [] {
    std::array<uint32_t, 256> remainders{};
    for (uint32_t byte = 0; byte < remainders.size(); ++byte) {
      uint32_t bits = byte;
      for (int bit = 0; bit < 8; ++bit) bits = (bits >> 1U) ^ ((bits & 1U) * 0xEDB88320U);
      remainders[byte] = bits;
    }
    return remainders;
  }();
  uint32_t crc = ~0U;
  for (const char byte : bytes) crc = table[(crc ^ static_cast<uint8_t>(byte)) & 0xFFU] ^ (crc >> 8U);
  return ~crc;
}

/// Whether the stream unpacks to no more than a picture of this size can need. The decoder would take any amount.
bool unpacks_within(std::string_view stream, Size size) {
  constexpr size_t most_bytes_a_texel = 8;
  const size_t room = (size.area() + 1024) * most_bytes_a_texel + 2 * static_cast<size_t>(size.height);
  const auto scratch = std::make_unique_for_overwrite<char[]>(room);  // NOLINT(*-avoid-c-arrays): it stays untouched
  return stbi_zlib_decode_buffer(scratch.get(), static_cast<int>(room), stream.data(),
                                 static_cast<int>(stream.size())) >= 0;
}

std::string_view png_damage(std::string_view bytes, Size size) {
  constexpr size_t word = 4;  // a chunk is its length, its type, its data and a checksum
  std::string stream;
  for (size_t at = 2 * word;;) {
    const size_t length = big_endian(bytes, at, word);
    if (at + 3 * word + length > bytes.size()) return cut_short;
    const std::string_view chunk = bytes.substr(at + word, word + length);
    at += 3 * word + length;
    if (chunk.starts_with("IEND")) break;
    const bool essential = chunk[0] < 'a';
    if (essential && crc32(chunk) != big_endian(bytes, at - word, word)) return "a checksum in it is wrong";
    if (chunk.starts_with("IDAT")) stream += chunk.substr(word);
  }
  return unpacks_within(stream, size) ? "" : "its pixels do not fit its header";
}

/// The end marker must follow the first scan. A thumbnail before that has one of its own.
std::string_view jpeg_damage(std::string_view bytes) {
  constexpr size_t start_of_scan = 0xDA;
  size_t at = 2;
  while ((at = bytes.find('\xFF', at)) != std::string_view::npos) {
    const size_t marker = big_endian(bytes, at + 1);
    if (marker == start_of_scan) break;
    at += marker == 0xFF ? 1 : 2 + big_endian(bytes, at + 2, 2);
  }
  return bytes.find("\xFF\xD9", at) == std::string_view::npos ? cut_short : "";
}

std::string_view tga_damage(std::string_view bytes, Size size) {
  const auto byte = [&](size_t at) { return big_endian(bytes, at); };
  const size_t palette = byte(1) * (byte(5) + 256 * byte(6)) * ((byte(7) + 7) / 8);
  const size_t texel = (byte(16) + 7) / 8;
  const bool has_runs = byte(2) >= 8;

  size_t end = 18 + byte(0) + palette + (has_runs ? 0 : texel * size.area());
  for (size_t texels = 0; has_runs && texels < size.area() && end <= bytes.size();) {
    const size_t count = byte(end) % 128 + 1;
    end += 1 + texel * (byte(end) >= 128 ? 1 : count);
    texels += count;
  }
  return end > bytes.size() ? cut_short : "";
}

}  // namespace

std::string_view find_damage(std::string_view bytes, Size size) {
  if (bytes.starts_with("\x89PNG")) return png_damage(bytes, size);
  if (bytes.starts_with("\xFF\xD8")) return jpeg_damage(bytes);
  // TGA has no signature, but its second byte is 0 or 1, where the other formats have a letter or a digit.
  return big_endian(bytes, 1) <= 1 ? tga_damage(bytes, size) : "";
}

}  // namespace polymote::render

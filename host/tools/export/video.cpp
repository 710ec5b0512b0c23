#include "tools/export/video.hpp"

#include <fmt/core.h>

#include "common/text/text.hpp"
#include "tools/export/ffmpeg.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote::bake {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// One palette for all frames, and an ordered dither: neither makes a still backdrop flicker.
constexpr const char* to_palette =
    "split[a][b];[a]palettegen[palette];[b][palette]paletteuse=dither=bayer:bayer_scale=3:diff_mode=rectangle";

/// The frames carry the colour tags, since ffmpeg 7.1 drops those that are given as options.
constexpr const char* to_yuv =
    "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+full_chroma_int,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";

/// H.264 as players know it has even sides, so an odd one repeats its last pixels.
std::string to_even_sides(render::Size size) {
  const int right = size.width % 2;
  const int bottom = size.height % 2;
  if (right + bottom == 0) return "";
  return fmt::format("format=gbrp,pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,", right, bottom);
}

/// The same frames must give the same bytes: so no random ids, and a number of threads that is not the machine's.
Words encoding(VideoFormat format, const Reel& reel) {
  if (format == VideoFormat::gif) return {"-filter_complex", to_palette, "-f", "gif"};

  Words words{"-colorspace", "bt709",   "-color_primaries", "bt709",    "-color_trc", "iec61966-2-1", "-color_range",
              "tv",          "-fflags", "+bitexact",        "-flags:v", "+bitexact",  "-threads",     "4"};
  if (format == VideoFormat::mp4) {
    words.insert(words.end(), {"-vf", to_even_sides(reel.size) + to_yuv, "-pix_fmt", "yuv420p", "-c:v", "libx264",
                               "-crf", "17", "-movflags", "+faststart", "-f", "mp4"});
  } else {
    const char* layout = reel.backdrop == render::Backdrop::stage ? "yuv420p" : "yuva420p";
    words.insert(words.end(), {"-vf", to_yuv, "-pix_fmt", layout, "-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0",
                               "-cpu-used", "4", "-row-mt", "1", "-f", "webm"});
  }
  return words;
}

Words raw_frames(const Reel& reel) {
  return {"-f",          "rawvideo",
          "-pix_fmt",    reel.backdrop == render::Backdrop::stage ? "rgb24" : "rgba",
          "-video_size", fmt::format("{}x{}", reel.size.width, reel.size.height),
          "-framerate",  fmt::format("{}", reel.fps)};
}

class Video final : public Output {
 public:
  Video(fs::path file, VideoFormat format, const Reel& reel) : file_(std::move(file)), format_(format), reel_(reel) {}

  std::vector<fs::path> files() const override { return {file_}; }

  void start() override {
    require_writable(file_);
    ffmpeg_ = std::make_unique<Ffmpeg>(raw_frames(reel_), encoding(format_, reel_), Location{file_.string()});
  }

  void add(const render::Image& frame) override {
    if (frame.alpha.empty()) {
      ffmpeg_->feed(frame.pixels);
    } else {
      ffmpeg_->feed(render::interleaved(frame));
    }
  }

  void finish() override { write_file(file_, ffmpeg_->finish()); }

 private:
  fs::path file_;
  VideoFormat format_;
  Reel reel_;
  std::unique_ptr<Ffmpeg> ffmpeg_;
};

}  // namespace

std::optional<VideoFormat> video_format_of(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".gif") return VideoFormat::gif;
  if (extension == ".mp4") return VideoFormat::mp4;
  if (extension == ".webm") return VideoFormat::webm;
  return std::nullopt;
}

std::unique_ptr<Output> video(const fs::path& file, VideoFormat format, const Reel& reel) {
  return std::make_unique<Video>(file, format, reel);
}

}  // namespace polymote::bake

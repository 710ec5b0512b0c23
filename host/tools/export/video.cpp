// Frames as a GIF, an MP4 or a WebM.
#include <fmt/core.h>

#include <span>
#include <system_error>

#include "common/diagnostic.hpp"
#include "common/text/text.hpp"
#include "tools/export/output.hpp"
#include "tools/platform/child_process.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote::exporting {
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
Words encoding(VideoFormat format, const FrameRange& range) {
  if (format == VideoFormat::gif) return {"-filter_complex", to_palette, "-f", "gif"};

  Words words{"-colorspace", "bt709",   "-color_primaries", "bt709",    "-color_trc", "iec61966-2-1", "-color_range",
              "tv",          "-fflags", "+bitexact",        "-flags:v", "+bitexact",  "-threads",     "4"};
  if (format == VideoFormat::mp4) {
    words.insert(words.end(), {"-vf", to_even_sides(range.size) + to_yuv, "-pix_fmt", "yuv420p", "-c:v", "libx264",
                               "-crf", "17", "-movflags", "+faststart", "-f", "mp4"});
  } else {
    const char* layout = range.backdrop == render::Backdrop::stage ? "yuv420p" : "yuva420p";
    words.insert(words.end(), {"-vf", to_yuv, "-pix_fmt", layout, "-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0",
                               "-cpu-used", "4", "-row-mt", "1", "-f", "webm"});
  }
  return words;
}

/// No shell takes part, and no name of the user's reaches ffmpeg.
Words ffmpeg_command(VideoFormat format, const FrameRange& range) {
  const char* const layout = range.backdrop == render::Backdrop::stage ? "rgb24" : "rgba";
  Words words{"ffmpeg", "-nostdin", "-loglevel", "error", "-y", "-f", "rawvideo", "-pix_fmt", layout};
  words.insert(words.end(), {"-video_size", fmt::format("{}x{}", range.size.width, range.size.height), "-framerate",
                             fmt::format("{}", range.fps), "-i", "pipe:0"});
  for (const std::string& word : encoding(format, range)) words.push_back(word);
  // Through "pipe:1" it could not go back to write an index.
  words.push_back(fmt::format("file:{}", ChildProcess::output_file));
  return words;
}

class Video final : public Output {
 public:
  Video(fs::path file, VideoFormat format, const FrameRange& range)
      : file_(std::move(file)), format_(format), range_(range) {}

  std::vector<fs::path> files() const override { return {file_}; }

  void start() override {
    require_writable(file_);
    try {
      ffmpeg_.emplace(ffmpeg_command(format_, range_), ChildProcess::Role::filter);
    } catch (const std::system_error& error) {
      throw Error({file_.string()}, error.code() != std::errc::no_such_file_or_directory
                                        ? "cannot start ffmpeg: " + error.code().message()
                                        : "a video needs ffmpeg, and there is none on the PATH; install it (apt "
                                          "install ffmpeg), or name a .png file to get numbered pictures");
    }
  }

  void add(const render::Image& frame) override {
    frame.alpha.empty() ? feed(frame.pixels) : feed(render::interleaved(frame));
  }

  void finish() override {
    const ChildProcess::Exit exit = ffmpeg_->wait();
    const std::string bytes = ffmpeg_->output();
    if (exit.status != 0 || exit.signal != 0 || bytes.empty()) fail(exit);
    write_file(file_, bytes);
  }

 private:
  void feed(std::span<const uint8_t> bytes) {
    if (!ffmpeg_->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()})) fail(ffmpeg_->wait());
  }

  [[noreturn]] void fail(ChildProcess::Exit exit) const {
    const std::string what = exit.signal != 0   ? fmt::format("ffmpeg was ended by signal {}", exit.signal)
                             : exit.status != 0 ? fmt::format("ffmpeg failed with status {}", exit.status)
                                                : "ffmpeg ended before the video was whole";
    throw Error({Severity::error, {file_.string()}, what + ", so nothing was written", decode_text(ffmpeg_->log())});
  }

  fs::path file_;
  VideoFormat format_;
  FrameRange range_;
  std::optional<ChildProcess> ffmpeg_;
};

}  // namespace

std::optional<VideoFormat> video_format_of(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".gif") return VideoFormat::gif;
  if (extension == ".mp4") return VideoFormat::mp4;
  if (extension == ".webm") return VideoFormat::webm;
  return std::nullopt;
}

std::unique_ptr<Output> video(const fs::path& file, VideoFormat format, const FrameRange& range) {
  return std::make_unique<Video>(file, format, range);
}

}  // namespace polymote::exporting

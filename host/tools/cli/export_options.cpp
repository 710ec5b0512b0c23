#include "tools/cli/export_options.hpp"

#include <fmt/core.h>

#include <cmath>

#include "common/text/text.hpp"
#include "tools/export/sheet.hpp"

namespace polymote::cli {
namespace {

using render::Backdrop;

constexpr double max_time = 3600;
constexpr double min_fps = 0.1;
constexpr double max_fps = 1000;
constexpr double usual_fps = 30;
constexpr uint64_t max_frames = 100'000;  // numbered from 0, they sort by name in five digits
constexpr render::Size usual_size{1280, 720};
constexpr render::Size usual_cell{256, 256};

Option number_option(std::string name, std::string value, std::string help, std::optional<double>& target, double min,
                     double max) {
  return {std::move(name), std::move(value), std::move(help),
          [&target, min, max](const std::string& text) { target = parse_number(text, min, max); }};
}

render::Size parse_size(const std::string& text) {
  const size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos) {
    throw UsageError(fmt::format("'{}' is not a size, such as 1280x720", printable(text)));
  }
  const auto side = [](const std::string& part) {
    return static_cast<int>(parse_count(part, 1, render::max_image_side));
  };
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

Backdrop parse_alpha(const std::string& text) {
  if (lower_case(text) == "straight") return Backdrop::straight;
  if (lower_case(text) == "premultiplied") return Backdrop::premultiplied;
  if (lower_case(text) == "none") return Backdrop::stage;
  throw UsageError(fmt::format("'{}' is not straight, premultiplied or none", printable(text)));
}

void refuse_if(bool wrong, const char* message) {
  if (wrong) throw UsageError(message);
}

std::unique_ptr<exporting::Output> checked_video(const std::filesystem::path& file, exporting::VideoFormat format,
                                                 const exporting::FrameRange& range) {
  refuse_if(range.backdrop != Backdrop::stage && format != exporting::VideoFormat::webm,
            "--alpha: a GIF or an MP4 cannot hold it; write a .webm or a .png file");
  if (format == exporting::VideoFormat::gif && range.fps > exporting::max_gif_fps) {
    throw UsageError(fmt::format("--fps: a GIF plays at most {} frames a second", exporting::max_gif_fps));
  }
  if (format == exporting::VideoFormat::gif && range.count * range.size.area() > exporting::max_gif_pixels) {
    throw UsageError(fmt::format("a GIF of {}x{} may have {} frames, not {}; lower --size, --seconds or --fps",
                                 range.size.width, range.size.height, exporting::max_gif_pixels / range.size.area(),
                                 range.count));
  }
  return exporting::video(file, format, range);
}

std::unique_ptr<exporting::Output> checked_sheet(const std::filesystem::path& file, uint64_t columns,
                                                 const exporting::FrameRange& range) {
  const exporting::Grid grid = exporting::grid_for(range, columns);
  if (!grid.fits()) {
    throw UsageError(fmt::format(
        "--sheet: {} frames of {}x{} need {}x{} pixels, and the limit is {} a side; {}lower --size, --seconds or --fps",
        range.count, range.size.width, range.size.height, grid.width(), grid.height(), render::max_image_side,
        columns > 0 ? "change --columns, or " : ""));
  }
  return exporting::sheet(file, range, grid);
}

}  // namespace

std::vector<Option> ExportOptions::options() {
  Option output = file_option("-o,--output", "A .png file, or with --seconds also a folder, .gif, .mp4 or .webm", file);
  output.required = true;
  return {
      output,
      number_option("--time", "S", "The moment of one picture (when the effect is well under way)", time, 0, max_time),
      number_option("--seconds", "S", "Draw this long a run of frames", seconds, 0, max_time),
      number_option("--start", "S", "When the run starts (0); its frames are those of a full run", start, 0, max_time),
      number_option("--fps", "N", "Frames a second (30)", fps, min_fps, max_fps),
      {"--size", "WxH", "Each frame's size in pixels (1280x720; in a sheet 256x256)",
       [this](const std::string& text) { size = parse_size(text); }},
      flag_option("--loop", "Make the run repeat without a seam", loop),
      flag_option("--sheet", "Put the frames in one PNG, with a JSON file beside it", sheet),
      count_option("--columns", "Frames in each row of a sheet", columns, 1, render::max_image_side),
      flag_option("--trim", "Cut the empty edges off a sheet's frames, and pack them", trim),
      {"--alpha", "WORD", "straight or premultiplied leaves out the stage (none; in a sheet straight)",
       [this](const std::string& text) { backdrop = parse_alpha(text); }}};
}

exporting::FrameRange ExportOptions::range() const {
  refuse_if(time && seconds, "--time is for one picture; with --seconds, use --start");
  refuse_if(start && !seconds, "--start needs --seconds; for one picture, use --time");
  refuse_if(fps && !seconds, "--fps needs --seconds");
  refuse_if(sheet && !seconds, "--sheet needs --seconds");
  refuse_if(loop && !seconds, "--loop needs --seconds, which is the length of the loop");
  refuse_if(columns > 0 && !sheet, "--columns needs --sheet");
  refuse_if(trim && !sheet, "--trim needs --sheet");
  refuse_if(trim && columns > 0, "--trim packs the frames without a grid; remove --columns");
  refuse_if(trim && backdrop == Backdrop::stage, "--trim cuts off what is transparent; remove --alpha none");

  exporting::FrameRange range{.fps = fps.value_or(usual_fps),
                              .size = size.value_or(sheet ? usual_cell : usual_size),
                              .backdrop = backdrop.value_or(sheet ? Backdrop::straight : Backdrop::stage)};
  if (!seconds) return range;

  // Both ends are rounded alike, so runs that meet in time share no frame and miss none. The nudge keeps that true at
  // half a frame, where 0.1 + 0.35 must go the same way as 0.45.
  const auto frame_at = [&](double moment) { return static_cast<uint64_t>(std::llround(moment * range.fps + 1e-6)); };
  const double end = start.value_or(0) + *seconds;
  if (end > max_time) throw UsageError(fmt::format("--start and --seconds end past the limit of {} seconds", max_time));
  range.first = frame_at(start.value_or(0));
  range.count = frame_at(end) - range.first;
  if (range.count == 0 || range.count > max_frames) {
    throw UsageError(fmt::format("--seconds: {} at {} frames a second gives {} frames; ask for 1 to {}", *seconds,
                                 range.fps, range.count, max_frames));
  }
  return range;
}

std::unique_ptr<exporting::Output> ExportOptions::output(const exporting::FrameRange& range) const {
  if (const std::optional<exporting::VideoFormat> format = exporting::video_format_of(file)) {
    refuse_if(!seconds, "--output: a video needs --seconds");
    refuse_if(sheet, "--output: a --sheet is a .png file");
    return checked_video(file, *format, range);
  }
  std::error_code ignored;
  if (file.has_extension() && lower_case(file.extension().string()) != ".png" && !is_directory(file, ignored)) {
    throw UsageError(fmt::format("--output: '{}' is not a .png, .gif, .mp4 or .webm file", printable(file.string())));
  }
  if (trim) return exporting::sheet(file, range, std::nullopt);
  if (sheet) return checked_sheet(file, columns, range);
  return seconds ? exporting::numbered_pictures(file, range) : exporting::picture(file);
}

}  // namespace polymote::cli

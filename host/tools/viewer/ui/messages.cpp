#include "tools/viewer/ui/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "common/text/text.hpp"
#include "tools/viewer/frame_clock.hpp"
#include "tools/viewer/ui/widgets.hpp"

namespace polymote::viewer {
namespace {

constexpr size_t most_errors = 3;
constexpr size_t most_notices = 4;
constexpr size_t longest_text = 2000;  // bytes
constexpr double notice_seconds = 3;
constexpr double warning_seconds = 12;

std::string place_of(const Location& where) {
  return printable(to_string(Location{std::filesystem::path(where.file).filename().string(), where.line}));
}

std::string shortened(std::string text) { return text.size() > longest_text ? printable(text, longest_text) : text; }

/// What the terminal shows below the message.
std::string details_of(Diagnostic error) {
  error.message.clear();
  std::string text = to_string(error);
  text.erase(0, text.find('\n') + 1);
  if (text.ends_with('\n')) text.pop_back();
  return shortened(std::move(text));
}

}  // namespace

void Messages::notify(std::string notice) { add({std::move(notice), false, seconds_now()}); }

void Messages::warn(const Diagnostic& warning) {
  const std::string place = warning.where.file.empty() ? "" : place_of(warning.where) + ": ";
  add({place + shortened(warning.message), true, seconds_now()});
}

void Messages::drop_warnings_before(double time) {
  std::erase_if(notices_, [&](const Notice& notice) { return notice.warning && notice.given_at < time; });
}

void Messages::add(Notice notice) {
  std::erase_if(notices_, [&](const Notice& other) { return other.text == notice.text; });
  if (notices_.size() == most_notices) notices_.erase(notices_.begin());
  notices_.push_back(std::move(notice));
}

/// Returns how far down it reaches.
float Messages::show_errors(const std::vector<Diagnostic>& errors, ImVec2 picture) {
  const float margin = ems(0.8F);
  const float width = std::max(std::min(picture.x - 2 * margin, ems(56)), ems(8));
  ImGui::SetNextWindowPos({margin, margin});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(0.6F * picture.y, ems(4))});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(44, 24, 27, 240));
  ImGui::PushStyleColor(ImGuiCol_Border, IM_COL32(140, 62, 62, 255));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("errors", nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);

  for (size_t index = 0; index < std::min(errors.size(), most_errors); ++index) {
    const Diagnostic& error = errors[index];
    text(error.where.file.empty() ? "Error" : "Error in " + place_of(error.where), color::error);
    if (!error.where.file.empty()) tooltip(to_string(error.where));
    if (index == 0) {
      ImGui::SameLine(ImGui::GetContentRegionMax().x - ems(3.2F));
      if (ImGui::SmallButton(folded_ ? "Show###fold" : "Hide###fold")) folded_ = !folded_;
    }
    if (folded_) break;
    wrapped_text(shortened(error.message));
    ImGui::PushFont(font(Font::code));
    if (const std::string details = details_of(error); !details.empty()) wrapped_text(details, color::warning);
    ImGui::PopFont();
  }
  if (!folded_ && errors.size() > most_errors)
    text(fmt::format("and {} more, in the terminal", errors.size() - most_errors), color::muted);
  const float bottom = margin + ImGui::GetWindowHeight();
  ImGui::End();
  return bottom;
}

void Messages::show(const std::vector<Diagnostic>& errors, ImVec2 picture) {
  std::string which;
  for (const Diagnostic& error : errors) which += to_string(error.where) + error.message;
  if (std::exchange(shown_, which) != which) folded_ = false;
  const float top = errors.empty() ? 0 : show_errors(errors, picture);
  std::erase_if(notices_, [](const Notice& notice) {
    return seconds_now() - notice.given_at > (notice.warning ? warning_seconds : notice_seconds);
  });
  if (notices_.empty()) return;

  ImGui::SetNextWindowPos({ems(0.8F), top + ems(0.8F)});
  ImGui::SetNextWindowBgAlpha(0.88F);
  ImGui::Begin("notices", nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(std::max(picture.x - ems(3), ems(8)));
  for (const Notice& notice : notices_) text(notice.text, notice.warning ? color::warning : color::text);
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace polymote::viewer

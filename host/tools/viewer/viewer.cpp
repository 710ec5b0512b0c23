#include "tools/viewer/viewer.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "common/text/text.hpp"
#include "gl/gpu/open.hpp"
#include "tools/viewer/screenshot.hpp"
#include "tools/viewer/transport_bar.hpp"
#include "tools/viewer/unsaved_dialog.hpp"

namespace polymote::viewer {
namespace {

/// Once it has been paused and left alone this long, it looks for saves often and draws seldom.
constexpr double doze_after = 1;
constexpr double dozing_wait = 0.02;
constexpr double dozing_frame = 0.5;

constexpr double repeat_after = 10;  // seconds

SceneOptions for_viewing(SceneOptions options) {
  options.interpolate = true;
  options.timed = true;
  return options;
}

void add_once(std::vector<std::string_view>& words, std::string_view word) {
  if (!word.empty() && std::find(words.begin(), words.end(), word) == words.end()) words.push_back(word);
}

/// A dragged slider or scrubber loads the scene in every frame, and would repeat its warnings and notes as often.
DiagnosticSink without_repeats(DiagnosticSink sink) {
  auto given_at = std::make_shared<std::map<std::string, double>>();
  return [given_at, sink = std::move(sink)](const Diagnostic& diagnostic) {
    const double now = seconds_now();
    std::erase_if(*given_at, [&](const auto& given) { return now - given.second > repeat_after; });
    const bool fresh = given_at->insert_or_assign(to_string(diagnostic.where) + diagnostic.message, now).second;
    if (fresh || diagnostic.severity == Severity::error) sink(diagnostic);
  };
}

}  // namespace

Viewer::Viewer(ViewerOptions options)
    : options_(std::move(options)),
      session_(connected(options_.runtime), options_.loader, for_viewing(options_.scene)),
      window_(open_window()),
      gui_(window_),
      renderer_(session_.scene(), session_.runtime().options.report),
      transport_(session_),
      camera_(session_.scene().description().view.camera),
      drawn_at_(seconds_now()),
      stirred_at_(drawn_at_) {
  session_.before_replacing = [this](Scene& scene, bool files_changed) { renderer_.follow(scene, files_changed); };
  meter_.follow(session_.scene());
  // However few frames are asked for, the scripts have run.
  meter_.start();
  session_.step();
  meter_.stop();
}

Window& Viewer::open_window() { return opened_ ? *opened_ : opened_.emplace("Polymote"); }

RuntimeOptions Viewer::connected(RuntimeOptions options) {
  options.open_gpu = [this] {
    open_window();
    return render::gpu::open();
  };
  options.report = [this, report = without_repeats(options.report)](const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::warning) messages_.warn(diagnostic);
    if (diagnostic.severity == Severity::error) stirred_at_ = seconds_now();
    report(diagnostic);
  };
  return options;
}

std::string Viewer::title() {
  const Scene& scene = session_.scene();
  std::vector<std::string_view> words;
  for (const Object& object : scene.objects()) add_once(words, object.language);
  for (const EffectDescription& effect : scene.description().effects) {
    for (const EmitterDescription& emitter : effect.emitters) {
      const Reading& reading = meter_.of({effect.file, emitter.name});
      add_once(words, reading.language);
      for (const CallbackStatus& callback : reading.callbacks) {
        if (callback.name == "init" || callback.name == "update") add_once(words, name_of(callback.tier));
      }
    }
  }
  if (!session_.errors().empty()) words.emplace_back("error");
  const std::string name = decode_text(scene.description().file.stem().string()) + (session_.has_unsaved() ? "*" : "");
  return words.empty() ? name + " - Polymote" : fmt::format("{} - {} - Polymote", name, fmt::join(words, ", "));
}

bool Viewer::frame() {
  const bool dozed = is_dozing();
  gui_.add(window_.wait(gui_.has_input() ? 0 : dozed ? dozing_wait : transport_.idle_time()));
  if (gui_.has_input() || !transport_.is_still()) stirred_at_ = seconds_now();
  if (dozed) refresh();
  if (is_dozing() && seconds_now() - drawn_at_ < dozing_frame) return true;

  const double passed = seconds_now() - drawn_at_;
  drawn_at_ += passed;
  if (!dozed) frame_seconds_ += (passed - frame_seconds_) * std::min(2 * passed, 1.0);

  Requests requests;
  for (const Input& input : gui_.begin_frame(passed)) take_input(input, requests);
  const render::Size picture = show_interface(requests);
  steer_camera(picture);
  serve(requests);
  if (closed_) return false;
  refresh();
  advance();
  messages_.show(session_.errors(), picture);
  window_.set_title(title());
  draw(picture, requests.screenshot);
  return true;
}

bool Viewer::is_dozing() const { return transport_.is_still() && seconds_now() - stirred_at_ > doze_after; }

void Viewer::take_input(const Input& input, Requests& requests) {
  if (input.kind == Input::Kind::close) requests.close = true;
  if (input.kind == Input::Kind::drop) requests.open = input.file;
  if (input.kind != Input::Kind::key) return;
  if (const std::optional<Key> key = game_keys_.change(input.code, input.down)) {
    session_.scene().keyboard().change(*key, input.down);
  }
  if (input.down && (!input.repeat || input.code == GLFW_KEY_F7)) take_shortcut(input, requests);
}

/// A scene's behaviours may use any key, and games seldom use the function keys.
void Viewer::take_shortcut(const Input& key, Requests& requests) {
  using Screenshot = Requests::Screenshot;
  const bool keys_are_free = session_.scene().description().lone_effect;
  switch (code_in_layout(key.code)) {
    case GLFW_KEY_ESCAPE: requests.close = true; break;
    case GLFW_KEY_F1: panel_shown_ = !panel_shown_; break;
    case GLFW_KEY_F2: requests.save = true; break;
    case GLFW_KEY_F3: camera_.go_home(); break;
    case GLFW_KEY_F5: transport_.restart(); break;
    case GLFW_KEY_F6: transport_.paused = !transport_.paused; break;
    case GLFW_KEY_F7: transport_.step(); break;
    case GLFW_KEY_F12:
      requests.screenshot = (key.modifiers & GLFW_MOD_SHIFT) != 0 ? Screenshot::window : Screenshot::picture;
      break;
    case GLFW_KEY_SPACE: transport_.paused ^= keys_are_free; break;
    case GLFW_KEY_S: requests.save |= keys_are_free && (key.modifiers & GLFW_MOD_CONTROL) != 0; break;
    default: break;
  }
}

/// Returns the size of what it leaves for the picture.
render::Size Viewer::show_interface(Requests& requests) {
  const render::Size window = window_.size();
  const int panel_width = panel_shown_ ? Panel::width_in(window) : 0;
  const render::Size picture{window.width - panel_width, window.height};
  if (panel_width > 0) {
    show_transport_bar(transport_, picture);
    Panel{session_, meter_, transport_, camera_, options_.bundled, 1 / frame_seconds_}.show(window, requests);
  }
  return picture;
}

void Viewer::steer_camera(render::Size picture) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse || picture.height == 0) return;
  const double x = static_cast<double>(io.MouseDelta.x) / picture.height;
  const double y = static_cast<double>(io.MouseDelta.y) / picture.height;
  const bool left = ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (ImGui::IsMouseDown(ImGuiMouseButton_Right) || ImGui::IsMouseDown(ImGuiMouseButton_Middle) ||
      (left && io.KeyShift)) {
    camera_.pan(x, y);
  } else if (left) {
    camera_.turn(x, y);
  }
  camera_.zoom(io.MouseWheel);
}

void Viewer::serve(const Requests& requests) {
  if (requests.save) save();
  const bool asked = requests.close || !requests.open.empty();
  const bool first = asked && !leaving_;
  if (asked) leaving_ = requests;
  if (!leaving_) return;

  const Answer answer = first && !session_.has_unsaved() ? Answer::discard : ask_about_unsaved(first);
  if (answer == Answer::none_yet) return;
  if (answer == Answer::discard || (answer == Answer::save && save())) {
    closed_ = leaving_->close;
    if (!closed_) session_.open(options_.loader_for(leaving_->open));
  }
  leaving_.reset();
}

bool Viewer::save() {
  if (!session_.has_unsaved()) return true;
  const bool saved = session_.save();
  if (saved) messages_.tell("Saved");
  return saved;
}

void Viewer::refresh() {
  const std::filesystem::path file = session_.scene().description().file;
  if (!session_.refresh()) return;
  stirred_at_ = seconds_now();
  const SceneDescription& description = session_.scene().description();
  if (description.file != file) {
    transport_.forget();
    camera_ = CameraControl(description.view.camera);
    meter_ = {};
  }
  camera_.set_home(description.view.camera);
  meter_.follow(session_.scene());
}

void Viewer::advance() {
  meter_.start();
  const double played = transport_.advance();
  meter_.stop();
  camera_.circle(played);
}

void Viewer::draw(render::Size picture, Requests::Screenshot screenshot) {
  if (picture.area() == 0) return ImGui::EndFrame();
  const render::Shot shot{.camera = camera_.camera(), .time = transport_.time(), .share = transport_.share()};
  if (screenshot == Requests::Screenshot::picture) keep_screenshot(renderer_.capture(shot, picture));
  renderer_.draw(shot, picture);
  Gui::draw();
  if (screenshot == Requests::Screenshot::window) keep_screenshot(window_.capture());
  window_.show_frame();
}

void Viewer::keep_screenshot(const render::Image& image) {
  try {
    const auto file = save_screenshot(image, options_.screenshot_folder / session_.scene().description().file.stem());
    messages_.tell("Saved " + file.string());
  } catch (const Error& error) {
    session_.runtime().options.report({Severity::warning, {}, error.what(), {}});
  }
}

}  // namespace polymote::viewer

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
#include "tools/session/effect_edits.hpp"
#include "tools/viewer/screenshot.hpp"
#include "tools/viewer/ui/transport_bar.hpp"

namespace polymote::viewer {
namespace {

/// After this many seconds paused without input, the viewer still polls for saves, but draws few frames.
constexpr double idle_after = 1;
constexpr double idle_wait = 0.02;
constexpr double idle_frame = 0.5;

constexpr double repeat_after = 10;  // seconds

ViewerOptions for_viewing(ViewerOptions options) {
  options.client.interpolate = true;
  options.scene.timed = true;
  return options;
}

void add_once(std::vector<std::string_view>& words, std::string_view word) {
  if (!word.empty() && std::find(words.begin(), words.end(), word) == words.end()) words.push_back(word);
}

/// A dragged number or scrubber loads the scene in every frame, and would repeat its warnings and notes as often.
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
    : options_(for_viewing(std::move(options))),
      client_(options_.client),
      session_(connected_client(), options_.loader, options_.scene),
      window_(open_window()),
      gui_(window_),
      renderer_(session_.scene()),
      transport_(session_),
      camera_(session_.scene().description().view.camera) {
  session_.before_replacing = [this](Scene& scene, bool files_changed) { renderer_.set_scene(scene, files_changed); };
  session_.step();  // however few frames are asked for, the scripts have run
  profiler_.update(session_.scene(), 1);
}

Window& Viewer::open_window() { return opened_ ? *opened_ : opened_.emplace("Polymote"); }

Client& Viewer::connected_client() {
  client_.options.report = [this, report = without_repeats(options_.client.report)](const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::warning) messages_.warn(diagnostic);
    if (diagnostic.severity == Severity::error) active_at_ = seconds_now();
    report(diagnostic);
  };
  return gpu_offer_.to(client_);
}

std::string Viewer::title() {
  const Scene& scene = session_.scene();
  std::vector<std::string_view> words;
  for (const Object& object : scene.objects()) add_once(words, object.language);
  for (const SceneEffect& effect : scene.description().effects) {
    for (const SceneEmitter& emitter : effect.emitters) {
      const EmitterProfile& profile = profiler_.of({effect.file, emitter.name});
      add_once(words, profile.language);
      for (const CallbackStatus& callback : profile.callbacks) {
        if (callback.name == "init" || callback.name == "update") add_once(words, name_of(callback.tier));
      }
    }
  }
  if (!session_.errors().empty()) words.emplace_back("error");
  const std::string name = decode_text(scene.description().file.stem().string()) + (session_.has_unsaved() ? "*" : "");
  return words.empty() ? name + " - Polymote" : fmt::format("{} - {} - Polymote", name, fmt::join(words, ", "));
}

bool Viewer::frame() {
  const bool was_idle = is_idle();
  std::vector<Input> inputs = window_.wait(was_idle && !filling_ ? idle_wait : transport_.idle_time());
  if (!inputs.empty() || gui_.has_input() || !transport_.is_still()) active_at_ = seconds_now();
  if (was_idle) refresh();
  if (is_idle() && seconds_now() - drawn_at_ < idle_frame) {
    filling_ = transport_.fill_snapshots();
    return true;
  }

  const double passed = seconds_now() - drawn_at_;
  drawn_at_ += passed;
  if (!was_idle) frame_seconds_ += (passed - frame_seconds_) * std::min(2 * passed, 1.0);

  Requests requests;
  gui_.begin_frame(inputs);
  for (const Input& input : inputs) take_input(input, requests);
  const ImVec2 picture = show_interface(requests);
  gizmos_.take_pointer();
  drag_camera();
  handle_requests(requests);
  if (closed_) return false;
  refresh();
  advance();
  messages_.show(session_.errors(), picture);
  window_.set_title(title());
  draw(picture, requests.screenshot);
  if (!ImGui::IsAnyMouseDown()) filling_ = transport_.fill_snapshots();
  return true;
}

bool Viewer::is_idle() const { return transport_.is_still() && seconds_now() - active_at_ > idle_after; }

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
    case GLFW_KEY_F4: picture_options_.gizmos = !picture_options_.gizmos; break;
    case GLFW_KEY_F5: transport_.restart(); break;
    case GLFW_KEY_F6: transport_.paused = !transport_.paused; break;
    case GLFW_KEY_F7: transport_.step(); break;
    case GLFW_KEY_F8: picture_options_.overdraw = !picture_options_.overdraw; break;
    case GLFW_KEY_F12:
      requests.screenshot = (key.modifiers & GLFW_MOD_SHIFT) != 0 ? Screenshot::window : Screenshot::picture;
      break;
    case GLFW_KEY_SPACE: transport_.paused ^= keys_are_free; break;
    case GLFW_KEY_Y:
    case GLFW_KEY_Z:
      if ((key.modifiers & GLFW_MOD_CONTROL) == 0) break;
      code_in_layout(key.code) == GLFW_KEY_Y || (key.modifiers & GLFW_MOD_SHIFT) != 0 ? session_.document().redo()
                                                                                      : session_.document().undo();
      break;
    case GLFW_KEY_S: requests.save |= keys_are_free && (key.modifiers & GLFW_MOD_CONTROL) != 0; break;
    default: break;
  }
}

/// Returns the size of the area that is left for the picture.
ImVec2 Viewer::show_interface(Requests& requests) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float panel_width = panel_shown_ ? Panel::width_in(window) : 0;
  const ImVec2 picture{window.x - panel_width, window.y};
  if (panel_width > 0) {
    show_picture_bar(picture_options_, {picture.x, show_transport_bar(transport_, picture)});
    Panel{session_, profiler_, transport_, camera_, options_.bundled, 1 / frame_seconds_}.show(window, requests);
  }
  return picture;
}

void Viewer::drag_camera() {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse || gizmos_.is_dragging() || io.DisplaySize.y == 0) return;
  camera_.set_picture_height(window_.size().height);
  const double x = io.MouseDelta.x / io.DisplaySize.y;
  const double y = io.MouseDelta.y / io.DisplaySize.y;
  const auto drags = [](ImGuiMouseButton button) { return ImGui::IsMouseDragging(button, 1); };
  const bool left = drags(ImGuiMouseButton_Left);
  if (drags(ImGuiMouseButton_Right) || drags(ImGuiMouseButton_Middle) || (left && io.KeyShift)) {
    camera_.pan(x, y);
  } else if (left) {
    camera_.rotate(x, y);
  }
  camera_.zoom(io.MouseWheel);
}

void Viewer::handle_requests(const Requests& requests) {
  if (requests.save) save();
  const bool asked = requests.close || !requests.open.empty();
  const bool first = asked && !pending_exit_;
  if (asked) pending_exit_ = requests;
  if (!pending_exit_) return;

  const bool saved = !session_.has_unsaved();
  const Answer answer = first && saved ? Answer::discard : ask_about_unsaved(first, saved);
  if (answer == Answer::none_yet) return;
  if (answer == Answer::discard || (answer == Answer::save && save())) {
    closed_ = pending_exit_->close;
    if (!closed_) open(*pending_exit_);
  }
  pending_exit_.reset();
}

void Viewer::open(const Requests& request) {
  const std::string file = request.create ? (options_.folder / request.open).string() : request.open;
  session_.open([loader = options_.loader_for(file), file, create = request.create](Client& client) mutable {
    if (std::exchange(create, false)) create_effect_file(file);
    return loader(client);
  });
}

bool Viewer::save() {
  if (!session_.has_unsaved()) return true;
  const bool saved = session_.save();
  if (saved) messages_.notify("Saved");
  return saved;
}

void Viewer::refresh() {
  const std::filesystem::path file = session_.scene().description().file;
  const double started = seconds_now();
  if (transport_.defers_edits() || !session_.refresh()) return;
  active_at_ = seconds_now();
  messages_.drop_warnings_before(started);
  const SceneDescription& description = session_.scene().description();
  if (description.file != file) {
    transport_.reset();
    camera_ = CameraControl(description.view.camera);
    profiler_ = {};
  }
  camera_.set_home(description.view.camera);
  profiler_.update(session_.scene());
}

void Viewer::advance() {
  const uint64_t steps = session_.scene().steps();
  const double start = seconds_now();
  const double played = transport_.advance();
  if (!gizmos_.is_dragging()) camera_.orbit(played);
  const Scene& scene = session_.scene();
  if (transport_.has_jumped()) return profiler_.update_after_jump(scene);
  if (scene.steps() > steps) profiler_.update(scene, scene.steps() - steps, seconds_now() - start);
}

void Viewer::draw(ImVec2 area, Requests::Screenshot screenshot) {
  const render::Size picture{static_cast<int>(area.x * ImGui::GetIO().DisplayFramebufferScale.x),
                             window_.size().height};
  if (picture.area() == 0) return ImGui::EndFrame();
  render::FrameDesc frame{.camera = camera_.camera(),
                          .time = transport_.time(),
                          .alpha = transport_.alpha(),
                          .overdraw = picture_options_.overdraw};
  if (screenshot == Requests::Screenshot::picture) write_screenshot(renderer_.capture(frame, picture));
  frame.timer = &draw_timer_;
  renderer_.draw(frame, picture);
  profiler_.draw_time = draw_timer_.time();
  if (screenshot != Requests::Screenshot::window) draw_gizmos(area, picture);
  Gui::draw();
  if (screenshot == Requests::Screenshot::window) write_screenshot(window_.capture());
  window_.show_frame();
}

void Viewer::draw_gizmos(ImVec2 area, render::Size picture) {
  if (!picture_options_.gizmos || !panel_shown_) return gizmos_.hide();
  Camera camera = camera_.camera();
  camera.target = camera.target + session_.scene().focus(transport_.alpha());
  const Pixel size(area.x, area.y);
  gizmos_.draw({render::CameraMatrices(camera, transport_.time(), picture), size}, size);
}

void Viewer::write_screenshot(const render::Image& image) {
  try {
    const auto file = save_screenshot(image, options_.folder / session_.scene().description().file.stem());
    messages_.notify("Saved " + file.string());
  } catch (const Error& error) {
    client_.options.report({Severity::warning, {}, error.what(), {}});
  }
}

}  // namespace polymote::viewer

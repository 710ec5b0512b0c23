// Plays an effect or a scene in a window, in real time, while its author edits it.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/preview/headless.hpp"
#include "tools/preview/scene_renderer.hpp"
#include "tools/session/session.hpp"
#include "tools/viewer/camera_control.hpp"
#include "tools/viewer/gizmos/gizmo_layer.hpp"
#include "tools/viewer/key_codes.hpp"
#include "tools/viewer/profiler.hpp"
#include "tools/viewer/transport.hpp"
#include "tools/viewer/ui/gui.hpp"
#include "tools/viewer/ui/messages.hpp"
#include "tools/viewer/ui/panel.hpp"
#include "tools/viewer/ui/picture_bar.hpp"
#include "tools/viewer/window.hpp"

namespace polymote::viewer {

struct ViewerOptions {
  ClientOptions client;
  SceneOptions scene;
  Session::Loader loader;
  /// For a dropped file, or one of `bundled`.
  std::function<Session::Loader(const std::string&)> loader_for;
  std::vector<std::string> bundled;
  std::filesystem::path folder;  // for screenshots and new effects; the current one if empty
};

/// One at a time, on the main thread.
class Viewer {
 public:
  /// Throws what the loader does, or Error, if the first load fails or there is no display.
  explicit Viewer(ViewerOptions options);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer() = default;

  /// Takes input and saved files, steps and draws. False once the user has closed it. Throws Error if OpenGL fails.
  bool frame();

  /// Input that has come, and waits for a later frame.
  bool has_input() const { return gui_.has_input(); }

  Session& session() { return session_; }
  const Transport& transport() const { return transport_; }
  Profiler& profiler() { return profiler_; }
  const GizmoLayer& gizmos() const { return gizmos_; }
  Camera camera() const { return camera_.camera(); }
  /// "fountain - lua, jit - Polymote", with a '*' after the name while edits are unsaved, and "error" while one shows.
  std::string title();

 private:
  Window& open_window();
  Client& connected_client();
  bool is_idle() const;
  void take_input(const Input& input, Requests& requests);
  void take_shortcut(const Input& key, Requests& requests);
  void drag_camera();
  ImVec2 show_interface(Requests& requests);
  void handle_requests(const Requests& requests);
  void open(const Requests& request);
  bool save();
  void refresh();
  void advance();
  void draw(ImVec2 area, Requests::Screenshot screenshot);
  void draw_gizmos(ImVec2 area, render::Size picture);
  void write_screenshot(const render::Image& image);

  ViewerOptions options_;
  Messages messages_;
  std::optional<Window> opened_;  // as late as can be, so that a broken effect opens none
  render::GpuOffer gpu_offer_{[this] { open_window(); }};
  Client client_;
  Session session_;
  Profiler profiler_;
  Window& window_;
  Gui gui_;
  render::SceneRenderer renderer_;
  Transport transport_;
  CameraControl camera_;
  GameKeys game_keys_;
  GizmoLayer gizmos_{session_};
  render::DrawTimer draw_timer_;

  PictureOptions picture_options_;
  bool panel_shown_ = true;
  std::optional<Requests> pending_exit_;  // to close, or to open another, once unsaved edits are dealt with
  bool closed_ = false;
  bool filling_ = false;  // snapshots are missing
  double drawn_at_ = seconds_now();
  double active_at_ = drawn_at_;  // by input or a reload
  double frame_seconds_ = 1.0 / 60;
};

}  // namespace polymote::viewer

#include "viewer/viewer_fixture.hpp"

#include <imgui_internal.h>
#include <stb_image.h>

#include "tools/scene/read_scene.hpp"

// Last, since Xlib's macros would break the other headers.
#include <GLFW/glfw3.h>
#include <X11/Xlib.h>

// From glfw3native.h, which would need the Xrandr headers as well.
extern "C" Display* glfwGetX11Display();
extern "C" Window glfwGetX11Window(GLFWwindow* window);

static ImVec2 pointer;

// ImGui's back end asks where the pointer is. Tests share the display's real one, so this replaces GLFW's answer.
void glfwGetCursorPos(GLFWwindow* /*window*/, double* x, double* y) {
  *x = pointer.x;
  *y = pointer.y;
}

namespace polymote::test {
namespace {

namespace fs = std::filesystem;

constexpr double patience = 60;

Display* display() { return glfwGetX11Display(); }
Window window() { return glfwGetX11Window(glfwGetCurrentContext()); }

/// Events go to this window alone, so the tests neither move the real pointer nor need the focus.
void send(XEvent event) {
  event.xany.window = window();
  event.xany.display = display();
  XSendEvent(display(), window(), False, 0, &event);
  XSync(display(), False);
}

void move_to(ImVec2 point) {
  pointer = {std::floor(point.x), std::floor(point.y)};
  send({.xcrossing = {.type = EnterNotify, .x = static_cast<int>(point.x), .y = static_cast<int>(point.y)}});
  send({.xmotion = {.type = MotionNotify, .x = static_cast<int>(point.x), .y = static_cast<int>(point.y)}});
}

void send_key(const char* name, bool down, unsigned modifiers, Time time) {
  const unsigned code = XKeysymToKeycode(display(), XStringToKeysym(name));
  send({.xkey = {.type = down ? KeyPress : KeyRelease, .time = time, .state = modifiers, .keycode = code}});
}

ImGuiID id_of(const ImGuiWindow& owner, const Widget& widget) {
  ImGuiID id = owner.ID;
  for (const auto& step : widget.path) {
    const int* number = std::get_if<int>(&step);
    id = number != nullptr ? ImHashData(number, sizeof *number, id)
                           : ImHashStr(std::get<std::string>(step).c_str(), 0, id);
  }
  return id;
}

Session::Loader loader_for(const std::string& file) {
  return [file](Client& /*client*/) { return read_scene(file); };
}

}  // namespace

Widget param_slider(const std::string& name) { return {"panel", {0, name, "##number"}}; }
Widget setting_field(const std::string& key, int index) { return {"panel", {0, 0, key, index, "##number"}}; }
Widget emitter_menu(const std::string& name) { return {"panel", {0, 0, "##" + name}}; }

void ViewerFixture::open(const Playground::Files& files, bool paused) {
  for (const auto& [name, bytes] : files) folder.write(name, bytes);
  viewer.emplace(
      viewer::ViewerOptions{.client = {.plugin_paths = {POLYMOTE_PLUGIN_DIR},
                                       .threads = 1,
                                       .print = [this](std::string_view text) { printed += text; },
                                       .time_limit = 120},
                            .loader = loader_for(folder.path() / "effect.toml"),
                            .loader_for = [this](const std::string& name) { return loader_for(folder.path() / name); },
                            .bundled = {"other.toml"},
                            .folder = folder.path()});
  // Other tests' windows come and go under the real pointer.
  XSelectInput(display(), window(), StructureNotifyMask);
  glfwSetWindowSize(glfwGetCurrentContext(), 800, 560);
  if (paused) tap("F6");
  take_input();
}

bool ViewerFixture::until(const std::function<bool()>& condition) {
  const double deadline = viewer::seconds_now() + patience;
  while (!condition()) {
    if (closed || viewer::seconds_now() > deadline) return false;
    closed = !viewer->frame();
  }
  return true;
}

void ViewerFixture::take_input() {
  const auto is_waiting = [&] {
#if IMGUI_VERSION_NUM >= 18700
    if (!ImGui::GetCurrentContext()->InputEventsQueue.empty()) return true;
#endif
    return viewer->has_input();
  };
  do {
    closed = closed || !viewer->frame();
  } while (!closed && is_waiting());
  // ImGui acts on a click in the frame after it, and a text field opens or closes in the one after that.
  for (int frame = 0; frame < 2; ++frame) closed = closed || !viewer->frame();
}

void ViewerFixture::resize(int width, int height) {
  glfwSetWindowSize(glfwGetCurrentContext(), width, height);
  XSync(display(), False);
  take_input();
  take_input();  // Mesa's buffers follow at a swap.
}

void ViewerFixture::tap(const char* key, unsigned modifiers) { tap_all({key}, modifiers); }

void ViewerFixture::tap_all(const std::vector<std::string>& keys, unsigned modifiers) {
  const char* const modifier = (modifiers & control_mask) != 0 ? "Control_L" : "Shift_L";
  if (modifiers != 0) send_key(modifier, true, 0, time_ += 50);
  for (const std::string& key : keys) {
    for (const bool down : {true, false}) send_key(key.c_str(), down, modifiers, time_ += 50);
  }
  if (modifiers != 0) send_key(modifier, false, modifiers, time_ += 50);
  take_input();
}

/// A click falls between two frames, as on a slow machine.
void ViewerFixture::drag(ImVec2 from, ImVec2 to, unsigned button) {
  move_to(from);
  send({.xbutton = {.type = ButtonPress, .button = button}});
  if (to.x != from.x || to.y != from.y) {
    take_input();
    move_to(to);
    take_input();
  }
  send({.xbutton = {.type = ButtonRelease, .button = button}});
  take_input();
}

void ViewerFixture::drag_through(const std::vector<ImVec2>& points) {
  move_to(points.front());
  send({.xbutton = {.type = ButtonPress, .button = 1}});
  for (const ImVec2 point : points) {
    move_to(point);
    take_input();
  }
  send({.xbutton = {.type = ButtonRelease, .button = 1}});
  take_input();
}

/// ImGui notes where the widget with its keyboard focus is drawn.
ImVec2 ViewerFixture::point_on(const Widget& widget, float across) {
  ImGuiContext& context = *ImGui::GetCurrentContext();
  const bool in_menu = widget.window.empty() && !context.OpenPopupStack.empty();
  ImGuiWindow* const owner =
      in_menu ? context.OpenPopupStack.back().Window : ImGui::FindWindowByName(widget.window.c_str());
  if (owner == nullptr) throw std::runtime_error("there is no window " + widget.window);
  const ImGuiID id = id_of(*owner, widget);
  for (int frame = 0; frame < 4; ++frame) {  // A window may first have to find its place, and to scroll.
    context.NavWindow = owner;
    context.NavId = id;
    context.NavInitRequest = context.NavAnyRequest = false;
#if IMGUI_VERSION_NUM >= 19000
    context.NavInitResult.Clear();
#else
    context.NavInitResultId = 0;
#endif
    send({.xexpose = {.type = Expose}});
    take_input();
    if (context.NavId == id && context.NavIdIsAlive && !owner->Hidden) {
      const ImRect place = ImGui::WindowRectRelToAbs(owner, owner->NavRectRel[0]);
      if (place.Min.y >= owner->Pos.y && place.Max.y <= owner->Pos.y + owner->Size.y)
        return {place.Min.x + across * place.GetWidth(), place.GetCenter().y};
      ImGui::SetScrollY(owner, owner->Scroll.y + place.GetCenter().y - owner->Rect().GetCenter().y);
    }
  }
  throw std::runtime_error("the widget is not in " + widget.window);
}

void ViewerFixture::unfold(const std::vector<std::string>& sections) {
  ImGuiWindow& panel = *ImGui::FindWindowByName("panel");
  for (const std::string& title : sections) panel.StateStorage.SetBool(id_of(panel, {"", {0, 0, "##" + title}}), true);
}

void ViewerFixture::click(const Widget& widget, float across) {
  const ImVec2 point = point_on(widget, across);
  drag(point, point);
}

void ViewerFixture::choose(const Widget& menu, const std::string& item) {
  click(menu);
  click({"", {item}});
}

void ViewerFixture::type_into(const Widget& field, std::string_view digits, const char* last_key) {
  click(field);
  std::vector<std::string> keys;
  for (const char digit : digits)
    keys.push_back(digit == '.' ? "period" : digit == '-' ? "minus" : std::string(1, digit));
  keys.emplace_back(last_key);
  tap_all(keys);
}

/// A real drop needs a second client that speaks XDND, so this starts where GLFW's part ends.
void ViewerFixture::drop(const fs::path& file) {
  GLFWwindow* const target = glfwGetCurrentContext();
  const GLFWdropfun callback = glfwSetDropCallback(target, nullptr);
  glfwSetDropCallback(target, callback);
  const char* name = file.c_str();
  callback(target, 1, &name);
  take_input();
}

render::Image ViewerFixture::screenshot() {
  tap("F12", ShiftMask);
  const fs::path file = folder.path() / (scene().description().file.stem().string() + "-001.png");
  render::Image image;
  stbi_uc* const pixels =
      stbi_load(file.c_str(), &image.size.width, &image.size.height, nullptr, render::Image::channels);
  if (pixels == nullptr) throw std::runtime_error("no screenshot was saved");
  image.pixels.assign(pixels, pixels + image.size.area() * render::Image::channels);
  stbi_image_free(pixels);
  fs::remove(file);
  return image;
}

/// A letter is known by where its first corner is in the fonts' texture. Spaces are not drawn.
testing::AssertionResult ViewerFixture::displays(std::string words) {
  std::map<std::pair<float, float>, char> letters;
  for (const ImFont* font : ImGui::GetIO().Fonts->Fonts) {
    for (const ImFontGlyph& glyph : font->Glyphs) {
      if (glyph.Visible && glyph.Codepoint < 0x80) letters[{glyph.U0, glyph.V0}] = static_cast<char>(glyph.Codepoint);
    }
  }
  std::string drawn;
  const ImDrawData& frame = *ImGui::GetDrawData();
  for (int list = 0; list < frame.CmdListsCount; ++list) {
    for (const ImDrawVert& corner : frame.CmdLists[list]->VtxBuffer) {
      if (const auto letter = letters.find({corner.uv.x, corner.uv.y}); letter != letters.end())
        drawn += letter->second;
    }
  }
  std::erase(words, ' ');
  return testing::AssertionResult(drawn.find(words) != std::string::npos) << drawn;
}

std::string ViewerFixture::title() {
  char* name = nullptr;
  XFetchName(display(), window(), &name);
  std::string text = name != nullptr ? name : "";
  XFree(name);
  return text;
}

bool ViewerFixture::shows(const char* window) {
  const ImGuiWindow* found = ImGui::FindWindowByName(window);
  return found != nullptr && found->Active && !found->Hidden;
}

viewer::EmitterProfile& ViewerFixture::profile() {
  const SceneEffect& effect = scene().description().effects.front();
  return viewer->profiler().of({effect.file, effect.emitters.front().name});
}

double ViewerFixture::property(const std::string& key) {
  return viewer->session().document().get(scene().description().effects.front().file, {"emitter", 0, key})->value;
}

std::vector<float> ViewerFixture::values(std::string_view field) {
  const SceneInstance& instance = scene().instances().front();
  const std::span<const float> column = *instance.particles(instance.emitters().front().info->name).find(field);
  return {column.begin(), column.end()};
}

}  // namespace polymote::test

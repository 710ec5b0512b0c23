#include "tools/preview/preview_renderer.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "tools/preview/camera_matrices.hpp"
#include "tools/preview/draw_timer.hpp"
#include "tools/preview/environment.hpp"
#include "tools/preview/overdraw_view.hpp"
#include "tools/preview/post_process.hpp"

namespace polymote::render {
namespace {

/// To the C API, a null pointer would mean every instance.
const pm_instance_id* ids_of(std::span<const pm_instance_id> instances) {
  static constexpr pm_instance_id none = 0;
  return instances.empty() ? &none : instances.data();
}

/// Null if the view has the default daylight.
const pm_light* lights_of(const View& view) {
  static constexpr pm_light none{};
  return !view.lights ? nullptr : view.lights->empty() ? &none : view.lights->data();
}

size_t light_count_of(const View& view) { return view.lights ? view.lights->size() : 0; }

/// A frame's instances, by whether they are drawn before post-processing or on the finished picture.
struct Layering {
  /// If any blends sRGB values, the rest may be drawn in order with it, unless they need bloom or a transparent layer.
  Layering(Client& client, std::span<const pm_instance_id> instances, bool may_draw_all_late) {
    for (const pm_instance_id instance : instances) {
      const uint32_t needs = client.call(pm_draft_needs_of, instance);
      ((needs & PM_DRAFT_NEEDS_SRGB) != 0 ? late : early).push_back(instance);
      needs_backdrop |= needs == PM_DRAFT_NEEDS_BACKDROP;
    }
    if (late.empty() || !may_draw_all_late) return;
    late.assign(instances.begin(), instances.end());
    early.clear();
  }

  std::vector<pm_instance_id> early, late;
  bool needs_backdrop = false;  // for the early ones
};

gl::ViewUniforms uniforms_for(const View& view, const FrameDesc& frame, const CameraMatrices& matrices, Size size) {
  gl::ViewUniforms uniforms{{glm::value_ptr(matrices.view), glm::value_ptr(matrices.projection), size}};
  // The sky and the ground are drawn from the camera's own distance and angle, which its matrices do not hold.
  uniforms.distance = static_cast<float>(frame.camera.distance);
  if (uniforms.orthographic) uniforms.half_view /= uniforms.distance;
  // From below, the ground is left out, so that one can look from underneath.
  const double height = view.ground ? view.ground->height - matrices.origin.y : 0;
  if (view.ground && (uniforms.orthographic ? frame.camera.pitch > 0 : uniforms.eye.y > height)) {
    const double reflection = frame.backdrop == Backdrop::stage ? view.ground->reflection : 0;
    uniforms.ground = {static_cast<float>(height), static_cast<float>(reflection)};
  }
  uniforms.lighting = {lights_of(view), light_count_of(view), matrices.origin};
  return uniforms;
}

Image read_image(const gl::Target& target, Backdrop backdrop) {
  const Size size = target.size;
  std::vector<uint8_t> rgba(size.area() * 4);
  target.bind();
  glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba.data());
  gl::check("reading the picture");

  const bool opaque = backdrop == Backdrop::stage;
  Image image{size, std::vector<uint8_t>(size.area() * Image::channels),
              std::vector<uint8_t>(opaque ? 0 : size.area())};
  const auto width = static_cast<size_t>(size.width);
  for (size_t top = 0; top < size.area(); top += width) {
    const uint8_t* from = &rgba[(size.area() - width - top) * 4];  // OpenGL's rows go upwards.
    for (size_t pixel = top; pixel < top + width; ++pixel, from += 4) {
      std::copy_n(from, Image::channels, &image.pixels[pixel * Image::channels]);
      if (!opaque) image.alpha[pixel] = from[3];
    }
  }
  if (backdrop == Backdrop::straight) bleed(image);
  return image;
}

}  // namespace

struct PreviewRenderer::Passes {
  gl::ProgramCache programs;
  gl::Object light{gl::Kind::buffer};
  std::optional<gl::Target> scene;     // in linear light
  std::optional<gl::Target> finished;  // in sRGB, for the effects that blend such values
  GLenum finished_format = GL_NONE;
  std::optional<PreviewEnvironment> environment;  // these two are made for the view when it is first drawn
  std::optional<PostProcess> post_process;
  std::optional<gl::Target> multisampled;  // for the particles
};

PreviewRenderer::PreviewRenderer(Client& client, View view)
    : client_(client),
      view_(std::move(view)),
      particles_(pm_create_renderer(client.host()), pm_destroy_renderer),
      passes_(std::make_unique<Passes>()) {}

PreviewRenderer::~PreviewRenderer() = default;

void PreviewRenderer::prepare(pm_effect_id effect) {
  glViewport(0, 0, 0, 0);  // Otherwise it would warm up for whichever framebuffer is bound.
  client_.call([&](pm_host* /*host*/) { return pm_renderer_prepare(particles_.get(), effect, nullptr); });
}

void PreviewRenderer::set_view(View view) {
  view_ = std::move(view);
  passes_->environment.reset();
  passes_->post_process.reset();
}

void PreviewRenderer::draw(const FrameDesc& frame, Size size, unsigned framebuffer) {
  auto& [programs, light, scene, finished, finished_format, environment, post_process, multisampled] = *passes_;
  if (!scene || scene->size != size) scene.emplace(size, gl::TargetFormat{GL_RGBA16F, GL_DEPTH_COMPONENT24});
  if (!post_process) post_process.emplace(view_, programs);
  for (const pm_instance_id instance : frame.instances) client_.call(pm_tool_set_alpha, instance, frame.alpha);
  const CameraMatrices matrices(frame.camera, frame.time, size);
  const gl::ViewUniforms uniforms = uniforms_for(view_, frame, matrices, size);
  const pm_vec3 origin{matrices.origin.x, matrices.origin.y, matrices.origin.z};

  bind_light(frame, origin);
  if (frame.backdrop == Backdrop::stage) {
    if (!environment) environment.emplace(view_, programs);
    environment->draw(*scene, uniforms, matrices.origin, frame.boxes);
    post_process->keep_backdrop(*scene);
  }
  const bool on_stage = frame.backdrop == Backdrop::stage;
  const Layering layering(client_, frame.instances, on_stage && view_.bloom == 0);
  scene->bind();
  glClear(on_stage ? GL_COLOR_BUFFER_BIT : GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  if (on_stage && layering.needs_backdrop) post_process->merge_backdrop(*scene);
  pm_render_desc desc{sizeof desc, glm::value_ptr(matrices.view), glm::value_ptr(matrices.projection)};
  desc.origin = &origin;
  desc.lights = lights_of(view_);
  desc.light_count = light_count_of(view_);
  const pm_draft_ground* const ground = uniforms.ground ? &*uniforms.ground : nullptr;
  const auto draw_into = [&](std::span<const pm_instance_id> instances, const gl::Target& target, int samples) {
    target.bind();
    desc.instances = ids_of(instances);
    desc.instance_count = instances.size();
    draw_particles(desc, ground, samples);
  };
  if (frame.overdraw) {
    if (!overdraw_) overdraw_ = std::make_unique<OverdrawView>(programs);
    desc.instances = ids_of(frame.instances);
    desc.instance_count = frame.instances.size();
    const auto draw_all = [&] { draw_particles(desc, ground, 0); };
    return overdraw_->draw(particles_.get(), draw_all, size, framebuffer);
  }
  const auto timed = [&](const std::function<void()>& draw) {
    frame.timer != nullptr ? frame.timer->measure(draw) : draw();
  };
  if (frame.timer != nullptr) frame.timer->begin_frame();
  timed([&] { draw_into(layering.early, passes_->scene.value(), frame.multisampled ? samples_for(size) : 0); });
  if (layering.late.empty()) {
    post_process->tone_map(*scene, framebuffer, frame.backdrop);
  } else {
    // Eight bits would lose a translucent pixel's colour, which is multiplied by its alpha and then divided again.
    const GLenum format = on_stage ? GL_RGBA8 : GL_RGBA16;
    if (std::exchange(finished_format, format) != format || !finished || finished->size != size)
      finished.emplace(size, gl::TargetFormat{format, GL_DEPTH_COMPONENT24});
    post_process->tone_map(*scene, finished->framebuffer.name(), on_stage ? Backdrop::stage : Backdrop::premultiplied);
    gl::blit(scene->framebuffer.name(), GL_DEPTH_BUFFER_BIT, {{0, 0}, {size.width, size.height}});
    timed([&] { draw_into(layering.late, passes_->finished.value(), 0); });
    post_process->present(*finished, framebuffer, frame.backdrop);
  }
  gl::check("drawing a frame");
}

void PreviewRenderer::draw_particles(const pm_render_desc& desc, const pm_draft_ground* ground, int samples) {
  const auto draw = [&](pm_host* /*host*/) { return pm_draft_renderer_draw(particles_.get(), &desc, ground); };
  if (samples <= 1) {
    client_.call(draw);
    return;
  }
  const gl::Target& scene = passes_->scene.value();
  const gl::Region whole{{0, 0}, {scene.size.width, scene.size.height}};
  std::optional<gl::Target>& layer = passes_->multisampled;
  if (!layer || layer->size != scene.size)
    layer.emplace(scene.size, gl::TargetFormat{GL_RGBA16F, GL_DEPTH_COMPONENT24, samples});
  layer->bind();
  gl::blit(scene.framebuffer.name(), GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, whole);
  client_.call(draw);
  scene.bind();
  gl::blit(layer->framebuffer.name(), GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, whole);
}

void PreviewRenderer::bind_light(const FrameDesc& frame, const pm_vec3& origin) {
  const size_t count = view_.glow != 0 ? frame.instances.size() : 0;
  const pm_draft_light& light =
      *client_.call(pm_draft_measure_light, ids_of(frame.instances), count, view_.glow, origin);
  pm_draft_renderer_set_glow(particles_.get(), &light);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, light.buffer != 0 ? light.buffer : passes_->light.name());
  if (light.buffer == 0) glBufferData(GL_UNIFORM_BUFFER, sizeof light, &light, GL_STREAM_DRAW);
}

Image PreviewRenderer::capture(const FrameDesc& frame, Size size) {
  const gl::Target target(size, {GL_RGBA8});
  draw(frame, size, target.framebuffer.name());
  Image image = read_image(target, frame.backdrop);
  pm_draft_check_overdraw(client_.host(), ids_of(frame.instances), frame.instances.size());
  return image;
}

}  // namespace polymote::render

// A view's camera as the matrices that a game would have.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "common/camera/viewpoint.hpp"
#include "tools/scene/view.hpp"

namespace polymote::render {

struct CameraMatrices {
  /// `time` is for the camera's orbit.
  CameraMatrices(const Camera& camera, double time, Size picture) : origin(origin_near(to_dvec3(camera.target))) {
    if (camera.pixels) {
      look_at_pixels(to_dvec3(camera.target), camera.pixels->zoom_for(picture.height), picture);
      return;
    }
    const double yaw = camera.yaw + camera.orbit * time;
    const double level = std::cos(camera.pitch);
    const glm::dvec3 back(level * std::sin(yaw), std::sin(camera.pitch), level * std::cos(yaw));
    const glm::dvec3 eye = to_dvec3(camera.target) - origin + camera.distance * back;
    view = glm::lookAt(eye, eye - back, glm::dvec3(0, 1, 0));

    const double shape = static_cast<double>(picture.width) / picture.height;
    const double half = camera.distance * std::tan(camera.fov / 2);
    const double reach = 100 * std::max(camera.distance, 2 * half);  // before and behind an orthographic camera
    projection = camera.orthographic ? glm::ortho(-shape * half, shape * half, -half, half, -reach, reach)
                                     : glm::infinitePerspective(camera.fov, shape, camera.distance / 100);
  }

  glm::dvec3 origin;  // the point of the world that is (0, 0, 0) to the view
  glm::mat4 view;
  glm::mat4 projection;

 private:
  /// The world's origin is kept on a corner of the picture's pixels, so that whole coordinates are too.
  void look_at_pixels(const glm::dvec3& target, double zoom, Size picture) {
    constexpr double reach = 4096;  // before and behind the plane
    const glm::dvec2 size(picture.width, picture.height);
    const glm::dvec2 middle = (glm::round(glm::dvec2(target) * zoom) - glm::floor(size / 2.0) + size / 2.0) / zoom;
    const glm::dvec3 eye = glm::dvec3(middle, target.z) - origin;
    const glm::dvec2 half = size / (2 * zoom);
    view = glm::lookAt(eye, eye + glm::dvec3(0, 0, 1), glm::dvec3(0, -1, 0));
    projection = glm::ortho(-half.x, half.x, -half.y, half.y, -reach, reach);
  }
};

}  // namespace polymote::render

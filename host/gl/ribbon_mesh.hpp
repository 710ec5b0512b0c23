// Lays ribbons out on the picture: clips and projects their paths, and works out how their segments share each joint.
#pragma once

#include <span>
#include <vector>

#include "gl/viewpoint.hpp"

namespace polymote::render {

/// A point of a ribbon's path.
struct Knot {
  glm::vec3 position;  // in the world
  float width;
  glm::vec4 color;     // as a particle's
  float along = 0;     // from 0 at the old end to 1 at the new
  float strength = 1;  // the share of its light and cover that is left
  float age = 0;       // these two are for a user's shader
  float progress = 0;
};

/// A knot as ribbon.vert takes it: five vec4. Lengths on the picture are in pixels.
struct Joint {
  Knot knot;
  glm::vec2 pixel;
  /// Its dot product with an offset from `pixel` goes from -1 to 1 as the next segment takes over from the last. At
  /// zero there is no hand-over, and each has a round end.
  glm::vec2 hand_over;
  float radius;
  float overhang;  // how far its segments must reach past it
  float scale;     // pixels to a metre
  float joined;    // 1 if a segment leads to the next joint, or else 0
};

class RibbonMesh {
 public:
  /// Empties it for an emitter's ribbons, or for their image in the ground.
  void start(const Viewpoint& viewpoint, bool mirrored, bool round_ends);

  /// Adds what can be seen of a ribbon. A knot that is not finite breaks it.
  void add(std::span<const Knot> path);

  std::span<const Joint> joints() const { return joints_; }
  /// Forgets the joints, once they are drawn.
  void clear() { joints_.clear(); }

  /// Whether segments have been left out since `start`, because those before covered the picture too many times over.
  bool overdrawn() const;

 private:
  /// The directions of a joint's segments. An end has only one, and the other is zero.
  struct Turn {
    glm::vec2 in{};
    glm::vec2 out{};
    float length_in = 0;
    float fade = 0;  // half the width of the hand-over
  };

  bool in_view(const glm::vec4& clip) const;
  void add_clipped(const Knot& from, const Knot& to);
  void extend(const Knot& knot, const glm::vec4& clip);
  void end_ribbon();
  void measure_turns(std::span<const Joint> ribbon);
  void shape_joint(Joint& joint, const Turn& turn) const;
  bool admit(const Joint& from, const Joint& to);

  glm::mat4 to_clip_{};
  glm::vec2 near_plane_{};
  glm::vec2 picture_{};
  float focal_length_ = 0;  // pixels to a metre, where the clip w is 1
  std::optional<float> mirror_height_;
  bool round_ends_ = true;

  std::vector<Joint> joints_;
  size_t open_ = 0;              // how many of the last joints are in the ribbon being added
  std::optional<Joint> merged_;  // its last knot, if that was too near the one before to be a joint
  std::vector<Turn> turns_;
  double covered_ = 0;
};

}  // namespace polymote::render

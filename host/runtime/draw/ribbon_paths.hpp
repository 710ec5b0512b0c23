// The paths of an emitter's trails and of its beams, at the moment that a frame shows.
#pragma once

#include <span>
#include <vector>

#include "runtime/draw/birth_chords.hpp"
#include "runtime/draw/draw_item.hpp"
#include "runtime/draw/ribbon_mesh.hpp"
#include "runtime/draw/spline.hpp"
#include "runtime/sim/rows/trails.hpp"

namespace polymote::drawing {

/// What tracing works in. It is kept from frame to frame, so that a steady one allocates nothing.
struct PathScratch {
  struct Trail {
    size_t slice;
    const Trails::Head* head;
  };

  /// Where a particle was, and how long before the moment.
  struct Sample {
    glm::vec3 position;
    float age;
  };

  std::vector<PathPoint> points;
  Spline spline;

  // For trails.
  std::vector<float> samples;
  std::vector<Trail> trails;
  std::vector<Sample> knots;
  std::vector<Sample> curve;

  // For beams.
  std::vector<uint32_t> rows;
  std::vector<PathPoint> particles;
  std::vector<double> births;
  BirthChords chords;
};

inline Spline::Corners corners_for(Smoothing smoothing) {
  return smoothing == Smoothing::all ? Spline::Corners::rounded : Spline::Corners::kept;
}

/// Each trail, without the points that would move it by less than a fraction of a pixel. The item must have trails.
void trace_trails(const DrawItem& item, const Viewpoint& viewpoint, PathScratch& scratch, RibbonMesh& mesh);

/// Each beam, through its live particles in the order of their births. The vertices hold the attribute `as_age`, if
/// there is one, in place of their age.
void trace_beams(const DrawItem& item, const Viewpoint& viewpoint, PathScratch& scratch, RibbonMesh& mesh,
                 std::optional<size_t> as_age = {});

}  // namespace polymote::drawing

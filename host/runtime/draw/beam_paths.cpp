#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>
#include <numeric>

#include "runtime/draw/particle_sampler.hpp"
#include "runtime/draw/ribbon_paths.hpp"

namespace polymote::drawing {
namespace {

/// The edges and the texture of a wide ribbon in a plane show a kink long before its centre line does.
constexpr float tolerance_in_plane = path_tolerance / 4;

class BeamTracer {
 public:
  BeamTracer(const DrawItem& item, const Viewpoint& viewpoint, PathScratch& scratch, std::optional<size_t> as_age)
      : item_(item),
        as_age_(as_age),
        shape_(item.look().beam.shape),
        sampler_(item),
        to_world_(to_matrix(item.frame)),
        slack_(glm::row(viewpoint.to_clip, 3) *
               ((shape_.normal ? tolerance_in_plane : path_tolerance) / viewpoint.focal_length)),
        scratch_(scratch),
        particles_(scratch.particles),
        births_(scratch.births) {}

  /// The path through these rows, or nothing if it has no length.
  std::span<const PathPoint> trace(std::span<const uint32_t> rows) {
    sample(rows);
    const bool is_one_burst = std::ranges::adjacent_find(births_, std::not_equal_to()) == births_.end();
    const bool curves = shape_.smoothing == Smoothing::all || (shape_.smoothing == Smoothing::motion && !is_one_burst);
    // Those that are born after the moment help to give their step's chord.
    if (curves) scratch_.chords.bend(particles_, births_, corners_for(shape_.smoothing), slack_);
    drop_unborn(rows);
    const std::span<PathPoint> path = curves ? smooth() : particles_;

    float length = 0;
    for (size_t index = 1; index < path.size(); ++index) {
      path[index].along = length += glm::distance(path[index - 1].position, path[index].position);
    }
    if (!(length > 0)) return {};
    for (PathPoint& point : path) point.along /= length;
    return path;
  }

 private:
  void sample(std::span<const uint32_t> rows) {
    particles_.clear();
    births_.clear();
    for (const uint32_t row : rows) {
      const Appearance particle = sampler_.appearance(row);
      particles_.push_back({to_world_ * glm::vec4(sampler_.position(row), 1), particle.size,
                            item_.tinted_by_shader ? particle.color : tinted(particle.color, item_), 0, 1,
                            static_cast<float>(wrap_for_shader(sampler_.age(row))),
                            static_cast<float>(sampler_.progress(row))});
      if (as_age_) particles_.back().age = item_.particles.column(field::first_attribute + *as_age_)[row];
      births_.push_back(item_.particles.births()[row] / item_.moment.step);
    }
  }

  void drop_unborn(std::span<const uint32_t> rows) {
    size_t kept = 0;
    for (size_t index = 0; index < rows.size(); ++index) {
      if (!sampler_.born(rows[index])) continue;
      particles_[kept] = particles_[index];
      births_[kept++] = births_[index];
    }
    particles_.resize(kept);
  }

  /// Whether the segment to this point from the one before is a shape that a script has drawn, and not a motion.
  bool is_drawn_straight(size_t index) const {
    return shape_.smoothing == Smoothing::motion && index > 0 && index < particles_.size() &&
           births_[index - 1] == births_[index] && particles_[index - 1].position != particles_[index].position;
  }

  /// The particles, with as many points of the curve between them as the picture needs.
  std::span<PathPoint> smooth() {
    Spline& spline = scratch_.spline;
    spline.clear();
    for (size_t index = 0; index < particles_.size(); ++index) {
      spline.add(particles_[index].position, is_drawn_straight(index) || is_drawn_straight(index + 1));
    }
    spline.fit(corners_for(shape_.smoothing));

    std::vector<PathPoint>& points = scratch_.points;
    points.clear();
    for (size_t index = 0; index < particles_.size(); ++index) {
      const PathPoint& from = points.emplace_back(particles_[index]);
      const Spline::Bulge& bulge = spline.bulge(index);
      const int pieces = bulge.pieces(glm::dot(slack_, glm::vec4(from.position, 1)));
      for (int piece = 1; piece < pieces; ++piece) {
        const float fraction = static_cast<float>(piece) / static_cast<float>(pieces);
        points.push_back(between(particles_[index], particles_[index + 1], fraction));
        points.back().position += bulge.at(fraction);
      }
    }
    return points;
  }

  const DrawItem& item_;
  std::optional<size_t> as_age_;
  const RibbonShape& shape_;
  ParticleSampler sampler_;
  glm::mat4x3 to_world_;
  glm::vec4 slack_;  // its dot product with a point is how far the beam may stray there
  PathScratch& scratch_;
  std::vector<PathPoint>& particles_;
  std::vector<double>& births_;  // in steps
};

}  // namespace

void trace_beams(const DrawItem& item, const Viewpoint& viewpoint, PathScratch& scratch, RibbonMesh& mesh,
                 std::optional<size_t> as_age) {
  constexpr float only_beam = 0;
  const std::optional<size_t> attribute = item.look().beam.by;
  const ColumnView beam_of =
      attribute ? item.particles.column(field::first_attribute + *attribute) : ColumnView{&only_beam, 0};

  std::vector<uint32_t>& rows = scratch.rows;
  rows.resize(item.particles.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::erase_if(rows, [&](uint32_t row) { return std::isnan(beam_of[row]); });
  std::ranges::sort(rows, [&, ids = item.particles.ids()](uint32_t a, uint32_t b) {
    return beam_of[a] != beam_of[b] ? beam_of[a] < beam_of[b] : ids[a] < ids[b];
  });

  BeamTracer tracer(item, viewpoint, scratch, as_age);
  for (auto first = rows.begin(); first != rows.end();) {
    const auto end = std::find_if(first, rows.end(), [&](uint32_t row) { return beam_of[row] != beam_of[*first]; });
    mesh.add(tracer.trace({first, end}));
    first = end;
  }
}

}  // namespace polymote::drawing

#include "tools/scene/physics/controller.hpp"

#include <algorithm>
#include <cmath>

#include "common/maths/vector.hpp"

namespace polymote {
namespace {

constexpr double least_ground_normal = 0.7;  // a slope of just over 45 degrees
constexpr double ground_gap = 1e-3;          // nearer to the ground than this, it stands
constexpr double least_tread = 1e-2;         // how far on to a stair it must fit to climb it

// A walk is cut into strides no longer than a stair's tread, so that it keeps to the ground on the way down.
constexpr double stride_length = 0.2;
constexpr double most_strides = 64;
constexpr int most_contacts = 16;  // in one stride, fall or escape

bool is_ground(const std::optional<Contact>& contact) { return contact && contact->normal[1] >= least_ground_normal; }

Vector level(const Vector& vector) { return {vector[0], 0, vector[2]}; }

/// What is left of a move without its part along `normal`, which may have any length.
Vector along_surface(const Vector& move, const Vector& normal) {
  return move - normal * (dot(move, normal) / dot(normal, normal));
}

}  // namespace

Controller::Controller(const Box& box, double step_height, const Solids& solids, std::optional<size_t> self)
    : box_(box), step_height_(step_height), solids_(solids), self_(self), start_(box.extent()) {}

void Controller::move(const Vector& move) {
  gather_nearby(move);
  if (nearby_.empty()) return shift(move);
  if (move[1] > 0) advance(up * move[1]);
  walk(level(move));
  if (move[1] < 0) fall(-move[1]);
}

bool Controller::fall(double distance) {
  Vector rest = up * -distance;
  Vector last_normal{};
  for (int i = 0; i < most_contacts; ++i) {
    const std::optional<Contact> contact = advance(rest);
    if (!contact) return false;
    if (is_ground(contact)) return true;
    rest = along_surface(rest * (1 - contact->fraction), contact->normal);
    if (dot(rest, last_normal) < 0) return true;  // wedged between two slopes
    last_normal = contact->normal;
  }
  return true;
}

bool Controller::depenetrate(Box wanted, double max_rise) {
  start_ = start_.joined(wanted.extent());
  seen_.reset();
  gather_nearby({});
  // The solids take turns, so that one whose way out is blocked does not use up all the tries.
  size_t turn = 0;
  for (int i = 0; i < most_contacts; ++i) {
    std::optional<Vector> way;
    for (size_t seen = 0; seen < nearby_.size() && !way; ++seen) {
      way = way_out(wanted, *nearby_[turn++ % nearby_.size()], max_rise);
    }
    if (!way) return true;
    advance(*way);
    wanted.centre = box_.centre;
  }
  return false;
}

/// Makes sure that `nearby_` has all that this move could meet. It looks further, so that one search serves most
/// motions.
void Controller::gather_nearby(const Vector& move) {
  const Extent path = Extent::between(moved_, moved_ + move);
  if (seen_ && seen_->holds(path)) return;
  seen_ = path.grown(step_height_ + stride_length);
  nearby_ = solids_.near({start_.low + seen_->low, start_.high + seen_->high}, self_);
}

std::optional<Contact> Controller::probe(const Vector& move) {
  gather_nearby(move);
  std::optional<Contact> first;
  for (const Box* solid : nearby_) {
    const std::optional<Contact> contact = first_contact(box_, move, *solid);
    if (contact && (!first || contact->fraction < first->fraction)) first = contact;
    if (first && first->fraction == 0) break;
  }
  return first;
}

/// Moves as far as it can.
std::optional<Contact> Controller::advance(const Vector& move) {
  const std::optional<Contact> contact = probe(move);
  shift(contact ? move * contact->fraction : move);
  return contact;
}

void Controller::shift(const Vector& move) {
  box_.centre = box_.centre + move;
  moved_ = moved_ + move;
}

bool Controller::stands() { return is_ground(probe(up * -ground_gap)); }

void Controller::walk(const Vector& move) {
  const auto strides = static_cast<int>(std::min(std::ceil(length_of(move) / stride_length), most_strides));
  bool on_ground = strides > 0 && stands();
  for (int i = 0; i < strides; ++i) {
    const bool goes_on = stride(move * (1.0 / strides), on_ground);
    on_ground = on_ground && snap_to_ground();
    if (!goes_on) return;
  }
}

/// False if it is stuck in a corner.
bool Controller::stride(const Vector& move, bool on_ground) {
  Vector rest = move;
  Vector last_wall{};
  for (int i = 0; i < most_contacts; ++i) {
    const std::optional<Contact> contact = advance(rest);
    if (!contact) return true;
    rest = level(rest) * (1 - contact->fraction);
    if (is_ground(contact)) {
      rest[1] = -dot(rest, contact->normal) / contact->normal[1];
    } else if (!on_ground || !climb(rest)) {
      // A steep slope or an overhang counts as an upright wall, so that walking never carries it up or down one.
      const Vector wall = level(contact->normal);
      if (length_of(wall) < touching) return false;
      rest = along_surface(rest, wall);
      if (dot(rest, last_wall) < -touching * length_of(rest)) return false;
      last_wall = wall;
    }
  }
  return false;
}

/// Steps on to what is in the way, if it is low enough and has room on top, and takes that much off `rest`.
bool Controller::climb(Vector& rest) {
  const Box box = box_;
  const Vector moved = moved_;
  const Vector forward = rest * std::min(least_tread / length_of(rest), 1.0);
  advance(up * step_height_);
  if (!advance(forward) && is_ground(advance(up * (moved[1] - moved_[1]))) && moved_[1] > moved[1]) {
    rest = rest - forward;
    return true;
  }
  box_ = box;
  moved_ = moved;
  return false;
}

/// Steps down to the ground. False if that is further than a stair.
bool Controller::snap_to_ground() {
  const Vector drop = up * -(step_height_ + ground_gap);
  const std::optional<Contact> contact = probe(drop);
  if (!contact || !is_ground(contact)) return false;
  shift(drop * contact->fraction);
  return true;
}

}  // namespace polymote

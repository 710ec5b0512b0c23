#include "scene/solids.hpp"

#include <algorithm>

#include "particles/triple.hpp"

namespace polymote {
namespace {

/// Neighbouring rows were mostly born together, so a group of them is small enough to miss most solids as a whole.
constexpr size_t group_size = 64;

}  // namespace

size_t Solids::add(const Box& box, double bounce, double friction) {
  solids_.push_back({box, bounce, friction});
  extents_.push_back(box.extent());
  return solids_.size() - 1;
}

void Solids::move(size_t index, const Box& box) {
  solids_[index].box = box;
  extents_[index] = box.extent();
}

std::vector<const Box*> Solids::near(const Extent& extent, std::optional<size_t> except) const {
  std::vector<const Box*> boxes;
  for (size_t i = 0; i < extents_.size(); ++i) {
    if (extents_[i].meets(extent) && i != except) boxes.push_back(&solids_[i].box);
  }
  return boxes;
}

void Solids::sweep(std::span<const Move> moves, std::span<Contact> contacts) const {
  for (size_t first = 0; first < moves.size(); first += group_size) {
    const size_t count = std::min(group_size, moves.size() - first);
    sweep_group(moves.subspan(first, count), contacts.subspan(first, count));
  }
}

void Solids::sweep_group(std::span<const Move> moves, std::span<Contact> contacts) const {
  std::array<Extent, group_size> paths;
  Extent all{{endless, endless, endless}, {-endless, -endless, -endless}};
  for (size_t row = 0; row < moves.size(); ++row) {
    const Extent path = Extent::between(moves[row].from, moves[row].to);
    const Vector margin = Vector{1, 1, 1} * (tolerance_at(moves[row].from) + particle_skin);
    paths[row] = {path.low - margin, path.high + margin};
    all = all.joined(paths[row]);
  }
  for (size_t i = 0; i < solids_.size(); ++i) {
    if (!extents_[i].meets(all)) continue;
    for (size_t row = 0; row < moves.size(); ++row) {
      if (!extents_[i].meets(paths[row])) continue;
      const std::optional<Contact> contact = first_contact(moves[row], solids_[i].box);
      if (!contact || !(contact->share < contacts[row].share)) continue;
      contacts[row] = {contact->share, contact->normal, solids_[i].bounce, solids_[i].friction};
    }
  }
}

}  // namespace polymote

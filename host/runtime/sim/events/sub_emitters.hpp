// Sub-emitters: the emitters that one emitter's script can spawn into with `fx.emit`, and the fields that children
// inherit.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/asset/description.hpp"
#include "runtime/sim/axes.hpp"

namespace polymote {

/// A field that a child inherits: a float column of the parent, and one of the child.
struct InheritedField {
  uint8_t from = 0;
  uint8_t to = 0;

  bool operator==(const InheritedField&) const = default;
};

class SubEmitterTable {
 public:
  SubEmitterTable(const EffectDescription& effect, const EmitterDescription& sender);

  std::optional<size_t> find(std::string_view name) const;
  /// Why `find` gave nothing.
  std::string why_missing(std::string_view name) const;

  /// Leaves out any attribute that the sender lacks.
  std::span<const InheritedField> inherited_fields(size_t target) const { return inherited_fields_[target]; }
  AxesSource axes_source(size_t target) const { return axes_sources_[target]; }
  /// Whether the children in any emitter lie on the surface that their parent has hit.
  bool has_marks() const { return std::ranges::count(axes_sources_, AxesSource::surface) > 0; }

  bool operator==(const SubEmitterTable&) const = default;

 private:
  std::vector<std::string_view> names_;
  std::vector<std::vector<InheritedField>> inherited_fields_;
  std::vector<AxesSource> axes_sources_;
};

}  // namespace polymote

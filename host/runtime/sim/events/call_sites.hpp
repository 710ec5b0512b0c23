// Where a compiled callback calls `fx.emit` and `fx.event`. Its kernel notes each call in columns that hold one batch,
// and the host makes the calls afterwards.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/compiler/specialise.hpp"
#include "runtime/sim/events/sub_emitters.hpp"

namespace polymote {

/// There is a float64 column of counts for each site, 0 where a row does not call, and then a float32 one for each
/// note.
struct CallSites {
  /// Makes the lanes bail whose call is wrong, so that the script's own runtime reports it.
  CallSites(compiler::SpecialisedFunction& specialised, const SubEmitterTable& sub_emitters, compiler::Type real);
  CallSites(const CallSites&) = delete;
  CallSites& operator=(const CallSites&) = delete;

  /// A field as it is at one or more of the calls.
  struct Note {
    size_t field = 0;
    compiler::Id value = compiler::no_id;  // no_id if the script has not written it

    bool operator==(const Note&) const = default;
  };

  struct Site {
    std::optional<size_t> target;  // nothing for an event
    std::string name;
    Location where;
    std::vector<size_t> notes;
  };

  std::span<void* const> columns() const { return columns_; }
  double count(size_t site, size_t row) const { return static_cast<const double*>(columns_[site])[row]; }
  float noted(size_t note, size_t row) const { return static_cast<const float*>(columns_[sites.size() + note])[row]; }

  std::vector<Site> sites;
  std::vector<Note> notes;
  /// What the kernel needs of the trace: each site's lanes and count, and then each note's value.
  std::vector<compiler::Id> values;

 private:
  size_t note_of(const compiler::DeferredCall& call, size_t field);

  std::vector<double> counts_;
  std::vector<float> noted_;
  std::vector<void*> columns_;
};

}  // namespace polymote

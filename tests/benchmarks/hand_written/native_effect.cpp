// The hand-written workload that POLYMOTE_WORKLOAD names, as a native effect.
#include <polymote/native_effect.h>

#include <algorithm>
#include <new>

#include "benchmarks/hand_written/workloads.hpp"

namespace polymote::hand_written {
namespace {

const Workload& workload = POLYMOTE_WORKLOAD;

struct State {
  std::array<size_t, field_names.size()> fields{};
  const pm_function* rand = nullptr;
};

void* create(pm_native_lookup* lookup) {
  State state{.rand = lookup->function(lookup, "fx", "rand", 2)};
  for (size_t i = 0; i < field_names.size(); ++i) state.fields[i] = pm_particle_field(lookup, field_names[i]);
  return new (std::nothrow) State(state);
}

void destroy(void* state) { delete static_cast<State*>(state); }

Fields fields_of(const void* state, const pm_native_batch* batch, size_t row) {
  Fields fields;
  for (size_t i = 0; i < fields.size(); ++i)
    fields[i] = pm_floats(batch, static_cast<const State*>(state)->fields[i]) + row;
  return fields;
}

const char* init(void* state, const pm_native_batch* batch) {
  const Fields fields = fields_of(state, batch, 0);
  for (size_t row = 0; row < batch->count; ++row) {
    for (size_t i = 0; i < workload.drawn; ++i) {
      const auto [low, high] = workload.ranges[i];
      fields[i][row] = static_cast<float>(pm_call2(batch, row, static_cast<State*>(state)->rand, low, high));
    }
  }
  return nullptr;
}

/// A batch's columns have no padding, so a few rows are done in a copy.
void update_few(const Fields& fields, size_t rows, double dt) {
  std::array<std::array<float, row_multiple>, field_names.size()> copy{};
  Fields padded;
  for (size_t i = 0; i < fields.size(); ++i) std::copy_n(fields[i], rows, padded[i] = copy[i].data());
  workload.update(padded, row_multiple, dt);
  for (size_t i = 0; i < fields.size(); ++i) std::copy_n(padded[i], rows, fields[i]);
}

const char* update(void* state, const pm_native_batch* batch) {
  if (batch->numbers[0].stride != 0) {  // newborns, each with its own share of the step
    for (size_t row = 0; row < batch->count; ++row)
      update_few(fields_of(state, batch, row), 1, pm_number(batch, row, 0));
    return nullptr;
  }
  const size_t rest = batch->count % row_multiple, whole = batch->count - rest;
  workload.update(fields_of(state, batch, 0), whole, pm_number(batch, 0, 0));
  if (rest != 0) update_few(fields_of(state, batch, whole), rest, pm_number(batch, 0, 0));
  return nullptr;
}

constexpr std::array<pm_native_callback, 2> callbacks{{{"init", init}, {"update", update}}};
constexpr pm_native_effect effect{sizeof(pm_native_effect), PM_ABI_MAJOR,    PM_ABI_MINOR, create, destroy,
                                  callbacks.data(),         callbacks.size()};

}  // namespace
}  // namespace polymote::hand_written

const pm_native_effect* pm_native_effect_entry() { return &polymote::hand_written::effect; }

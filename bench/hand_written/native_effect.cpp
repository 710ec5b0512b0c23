// The hand-written workload that POLYMOTE_WORKLOAD names, as a native effect.
#include <polymote/native_effect.h>

#include <algorithm>
#include <new>

#include "workloads.hpp"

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

/// A batch's columns have no padding, so its last few rows are done in a copy.
void update_rest(const void* state, const pm_native_batch* batch, size_t first) {
  const Fields fields = fields_of(state, batch, first);
  const size_t rows = batch->count - first;
  std::array<double, row_multiple> dts{};
  for (size_t row = 0; row < rows; ++row) dts[row] = pm_number(batch, first + row, 0);
  std::array<std::array<float, row_multiple>, field_names.size()> copy{};
  Fields padded;
  for (size_t i = 0; i < fields.size(); ++i) std::copy_n(fields[i], rows, padded[i] = copy[i].data());
  workload.first_update(padded, row_multiple, dts.data());
  for (size_t i = 0; i < fields.size(); ++i) std::copy_n(padded[i], rows, fields[i]);
}

const char* update(void* state, const pm_native_batch* batch) {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return "this processor lacks AVX2 or FMA";
  const size_t whole = batch->count - batch->count % row_multiple;
  const auto* const dts = static_cast<const double*>(batch->numbers[0].data);
  if (batch->numbers[0].stride == 0) {
    workload.update(fields_of(state, batch, 0), whole, *dts);
  } else {
    workload.first_update(fields_of(state, batch, 0), whole, dts);
  }
  if (whole != batch->count) update_rest(state, batch, whole);
  return nullptr;
}

constexpr std::array<pm_native_callback, 2> callbacks{{{"init", init}, {"update", update}}};
constexpr pm_native_effect effect{sizeof(pm_native_effect), PM_ABI_MAJOR,    PM_ABI_MINOR, create, destroy,
                                  callbacks.data(),         callbacks.size()};

}  // namespace
}  // namespace polymote::hand_written

const pm_native_effect* pm_native_effect_entry() { return &polymote::hand_written::effect; }

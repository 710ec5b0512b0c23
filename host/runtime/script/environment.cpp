#include "runtime/script/environment.hpp"

#include "runtime/script/host_functions.hpp"

namespace polymote {
namespace {

constexpr std::array<const char*, stored_fields.size()> stored_docs{
    "Position, in metres.",
    "Position, in metres; Y is up.",
    "Position, in metres.",
    "Velocity, in metres a second.",
    "Velocity, in metres a second.",
    "Velocity, in metres a second.",
    "Linear red; may exceed 1.",
    "Linear green; may exceed 1.",
    "Linear blue; may exceed 1.",
    "Straight alpha.",
    "Full width, in metres; mirrors when negative.",
    "Height over width; mirrors when negative.",
    "Rotation, in radians.",
    "Radians a second.",
    "Flipbook frame.",
    "The age at which it dies, in seconds.",
};

constexpr std::array<const char*, rotation_fields.size()> rotation_docs{
    "Radians about X. It needs a mesh, rotation or tumble.",
    "Radians about Y. It needs a mesh, rotation or tumble.",
    "Radians about Z. It needs a mesh, rotation or tumble.",
    "The rate of rx, in radians a second.",
    "The rate of ry, in radians a second.",
    "The rate of rz, in radians a second.",
};

constexpr std::array<pm_field, derived_fields.size()> derived{{
    {"alive", "Set it to false to kill the particle.", PM_BOOL, 0},
    {"age", "Seconds since birth, at the end of this step.", PM_FLOAT32, PM_FIELD_READ_ONLY},
    {"progress", "age / lifetime when the callback began.", PM_FLOAT64, PM_FIELD_READ_ONLY},
    {"id", "The birth index within the emitter, from 0.", PM_INT64, PM_FIELD_READ_ONLY},
}};

constexpr std::array<pm_field, 10> emitter_fields{{
    {"capacity", "Most particles alive. Only setup may set it.", PM_INT64, 0},
    {"rate", "Births a second.", PM_FLOAT64, 0},
    {"integrate", "Whether the host moves and spins particles. Only setup may set it.", PM_BOOL, 0},
    {"x", "Position, in metres.", PM_FLOAT64, 0},
    {"y", "Position, in metres; Y is up.", PM_FLOAT64, 0},
    {"z", "Position, in metres.", PM_FLOAT64, 0},
    {"time", "The start of this step, in seconds.", PM_FLOAT64, PM_FIELD_READ_ONLY},
    {"alive", "How many particles are alive.", PM_INT64, PM_FIELD_READ_ONLY},
    {"per_metre", "Births for each metre that the emitter travels.", PM_FLOAT64, 0},
    {"stopped", "Whether the instance has been told to stop.", PM_BOOL, PM_FIELD_READ_ONLY},
}};

constexpr pm_parameter e{"e", PM_RECORD, emitter_record};
constexpr pm_parameter p{"p", PM_RECORD, particle_record};
constexpr pm_parameter dt{"dt", PM_FLOAT64, 0};
constexpr std::array tick_parameters{e, dt};
constexpr std::array init_parameters{p, pm_parameter{"t", PM_FLOAT64, 0}};
constexpr std::array update_parameters{p, dt};
constexpr std::array hit_parameters{p, pm_parameter{"nx", PM_FLOAT64, 0}, pm_parameter{"ny", PM_FLOAT64, 0},
                                    pm_parameter{"nz", PM_FLOAT64, 0}};

constexpr std::array<pm_callback, hook_names.size()> callbacks{{
    {hook_names[0], "Runs once, before the first step.", &e, 1},
    {hook_names[1], "Runs once a step, before the particles move.", tick_parameters.data(), 2},
    {hook_names[2], "Runs at a particle's birth, in the emitter's frame.", init_parameters.data(), 2},
    {hook_names[3], "Runs once a step for each live particle.", update_parameters.data(), 2},
    {hook_names[4], "Runs when a particle has bounced off a surface with this normal.", hit_parameters.data(), 4},
    {hook_names[5], "Runs when a particle has expired or been killed.", &p, 1},
    {hook_names[6], "Runs once, before the first tick after the instance is told to stop.", &e, 1},
}};

}  // namespace

Environment::Environment(const EffectDescription& effect, const EmitterDescription& emitter,
                         std::span<const double> params, const FunctionTable& functions, bool wide_positions)
    : attributes_(emitter.attributes), param_descriptions_(effect.params), param_values_(params.begin(), params.end()) {
  for (size_t i = 0; i < stored_fields.size(); ++i) {
    const auto type = wide_positions && i < 3 ? PM_FLOAT64 : PM_FLOAT32;
    particle_fields_.push_back({stored_fields.at(i).data(), stored_docs.at(i), type, 0});
  }
  const size_t own = emitter.first_rotation.value_or(attributes_.size());
  for (size_t i = 0; i < attributes_.size(); ++i) {
    const char* const doc = i < own ? "An attribute from the effect file." : rotation_docs.at(i - own);
    particle_fields_.push_back({attributes_[i].name.c_str(), doc, PM_FLOAT32, 0});
  }
  particle_fields_.insert(particle_fields_.end(), derived.begin(), derived.end());

  for (size_t i = 0; i < effect.params.size(); ++i) {
    param_fields_.push_back(
        {param_descriptions_[i].name.c_str(), "From the effect file.", PM_FLOAT64, PM_FIELD_READ_ONLY});
    param_columns_.push_back({&param_values_[i], 0});
  }

  records_[particle_record] = {"Particle", "One particle.", particle_fields_.data(), particle_fields_.size()};
  records_[emitter_record] = {"Emitter", "The script's emitter.", emitter_fields.data(), emitter_fields.size()};
  records_[params_record] = {"Params", "The effect's parameters.", param_fields_.data(), param_fields_.size()};
  params_ = {"params", param_columns_.data(), params_record};
  table_ = {sizeof(pm_environment),
            records_.data(),
            records_.size(),
            &params_,
            1,
            functions.functions().data(),
            functions.functions().size(),
            host_constants().data(),
            host_constants().size(),
            callbacks.data(),
            callbacks.size(),
            functions.flags().data()};
}

}  // namespace polymote

#include "particles/specialiser.hpp"

#include <fmt/format.h>

#include "particles/double_move.hpp"

namespace polymote {
namespace {

// A script may change the shape of its state on every step. Each step earns one credit, so under `auto` tracing
// takes a bounded share of the time.
constexpr size_t credit_a_trace = 120;
constexpr size_t most_credit = 16 * credit_a_trace;

constexpr size_t most_specialisations = 16;
constexpr size_t most_stale_changes = 16'384;
constexpr size_t replay_cost = 4;  // in calls that are interpreted as a batch
constexpr size_t bad_steps_before_rest = 4;
constexpr size_t steps_of_rest = 240;

}  // namespace

Specialiser::Specialiser(EmitterPlan& plan, HostPasses& host, Script& script, Hook hook)
    : plan_(plan),
      host_(host),
      script_(script),
      hook_(hook),
      compiles_(plan.tier != Tier::interpreted && !plan.plugin->native()),
      must_compile_(plan.tier != Tier::automatic && (hook == Hook::init || hook == Hook::update)),
      credit_(most_credit) {}

Specialisation* Specialiser::current(Uniforms& uniforms) {
  if (!compiles_ && integrates_update()) warn_of_double_move(plan_, script_, nullptr);
  if (!compiles_ || resting_steps_ > 0) return nullptr;
  // Read before the survey, since another host's script may change shared state while it is being repeated.
  if (const uint64_t epoch = script_.epoch(); epoch_ != epoch) refresh(uniforms, epoch);
  if (reason_) return nullptr;
  current_->trace().survey.read_globals(script_.environment(), uniforms);
  return current_.get();
}

void Specialiser::refresh(Uniforms& uniforms, uint64_t epoch) {
  if (script_.compile_extension() == nullptr) {
    stay_interpreted(
        {{script_.file().string(), 1}, fmt::format("the {} plugin has no compiler", plan_.plugin->language())});
    compiles_ = false;
    return;
  }

  auto& known = plan_.specialisations[static_cast<size_t>(hook_)];
  if (!current_ || !fits(*current_, uniforms)) {
    const auto found = std::find_if(known.begin(), known.end(),
                                    [&](const auto& other) { return other != current_ && fits(*other, uniforms); });
    if (found != known.end()) {
      current_ = *found;
    } else if (credit_ < credit_a_trace && !must_compile_) {
      return rest(reason_.value_or(kernel::Reason{{script_.file().string(), 1},
                                                  "the tables, strings or functions that it reads change shape on most "
                                                  "steps; change only the numbers in them"}));
    } else {
      current_ = specialise();
      // A refusal may have used the evaluator's whole budget.
      credit_ -= std::min(credit_, current_->trace().refusal ? most_credit / 2 : credit_a_trace);
      if (known.size() == most_specialisations) known.pop_back();
      known.insert(known.begin(), current_);
      if (!fits(*current_, uniforms)) {
        return rest({{script_.file().string(), 1}, "its plugin gives different answers to the same look-up"});
      }
    }
  }

  if (const auto& refusal = current_->trace().refusal) {
    stay_interpreted(*refusal);
  } else {
    reason_.reset();
  }
  epoch_ = epoch;
}

bool Specialiser::fits(const Specialisation& candidate, Uniforms& uniforms) {
  if (&candidate.host() != &host_) return false;
  const kernel::Survey& survey = candidate.trace().survey;
  if (uniforms.size() < survey.uniform_count) uniforms.resize(survey.uniform_count);
  return survey.fits(*script_.compile_extension(), uniforms, scratch_, plan_.volatility);
}

std::shared_ptr<Specialisation> Specialiser::specialise() {
  // A script that keeps making new keys would add to it without end. Forgetting costs one more trace.
  if (current_ && plan_.volatility.size() > most_stale_changes + current_->trace().survey.look_ups.size()) {
    plan_.volatility.clear();
  }
  const kernel::TraceRequest request{script_.environment(),      plan_.runtime.functions.intrinsics(),
                                     static_cast<size_t>(hook_), host_.stages().real(),
                                     {0, id_limit - 1},          slot::count,
                                     host_.stages().target()};
  try {
    kernel::Trace trace = kernel::trace(request, *script_.compile_extension(), plan_.graphs, plan_.volatility);
    if (trace.refusal && trace.refusal->where.file.empty()) trace.refusal->where = {script_.file().string(), 1};
    if (integrates_update()) warn_of_double_move(plan_, script_, &trace);
    return std::make_shared<Specialisation>(host_, std::move(trace), plan_.routes);
  } catch (const kernel::MalformedGraph& fault) {
    throw Error({script_.file().string(), 1},
                fmt::format("the {} plugin described this script wrongly ({}); --tier interpreted avoids the fault",
                            plan_.plugin->language(), fault.what()));
  }
}

void Specialiser::stay_interpreted(kernel::Reason reason) {
  if (reason_ && reason_->why == reason.why) return;
  const char* const name = hook_names[static_cast<size_t>(hook_)];
  if (must_compile_ && plan_.runtime.options.strict_tiers) {
    throw Error(reason.where, fmt::format("{} cannot run on the {} tier: {}", name, name_of(plan_.tier), reason.why));
  }
  plan_.note(reason.where, fmt::format("{} stays interpreted: {}", name, reason.why));
  reason_ = std::move(reason);
}

bool Specialiser::record(size_t calls, size_t replays) {
  credit_ = std::min(credit_ + 1, most_credit);
  if (resting_steps_ > 0) {
    --resting_steps_;
    return false;
  }
  bad_steps_ = replay_cost * replays > calls ? bad_steps_ + 1 : 0;
  return bad_steps_ >= bad_steps_before_rest && !must_compile_;
}

void Specialiser::rest(kernel::Reason reason) {
  stay_interpreted(std::move(reason));
  resting_steps_ = steps_of_rest;
  epoch_ = 0;
}

std::string Specialiser::dump_ir() const {
  std::vector<std::string> uniforms = current_->trace().survey.uniform_names(script_.environment());
  const std::vector<std::string> host_names = Stages::slot_names();
  std::copy(host_names.begin(), host_names.end(), uniforms.begin());
  constexpr std::array phases{Phase::init, Phase::update, Phase::hit, Phase::death};
  const Pass& pass = current_->fused(phases.at(static_cast<size_t>(hook_) - static_cast<size_t>(Hook::init)));
  return fmt::format("{}:\n{}", hook_names[static_cast<size_t>(hook_)],
                     to_string(pass.program(), host_.stages().column_names(), uniforms));
}

Tier Specialiser::tier() const {
  if (plan_.plugin->native()) return Tier::native;
  if (!compiles_ || reason_) return Tier::interpreted;
  if (plan_.gpu) return Tier::gpu;
  return plan_.backend == backends::Backend::jit ? Tier::jit : Tier::vector;
}

}  // namespace polymote

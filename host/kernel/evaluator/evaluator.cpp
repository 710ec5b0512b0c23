// Evaluator: a whole trace, and its budget.
#include "kernel/evaluator/evaluator.hpp"

#include "kernel/schedule.hpp"

namespace polymote::kernel {
namespace {

// Counts, not a clock, so that a script compiles or not on every machine alike. Each stands for about 0.1 s.
constexpr size_t most_steps = 600'000;
constexpr size_t most_values = 1'500'000;
constexpr size_t most_nodes = 80'000;
constexpr size_t most_work = 1'500'000;

constexpr size_t most_instructions = 20'000;

constexpr std::string_view too_large =
    "it is too large to compile; use fewer rounds, calls or table elements for each particle";

}  // namespace

Evaluator::Evaluator(const Live::Sources& sources, Trace& trace)
    : sources_(sources),
      trace_(trace),
      code_(trace.code),
      values_(code_, [this](Value fluid) { return live_.settle(fluid); }),
      heap_(values_),
      path_(code_, values_, heap_, sources.request.target, sources.for_replays),
      live_(sources, trace.survey, code_, values_, heap_, path_),
      numbers_(code_, values_, path_, sources.request.real),
      objects_(sources.request, code_, values_, heap_, path_, live_, numbers_) {}

void Evaluator::spend() {
  if (++steps_ > most_steps || values_.size() > most_values || code_.size() > most_nodes || code_.work() > most_work) {
    path_.refuse(too_large);
  }
}

void Evaluator::run() {
  try {
    evaluate();
  } catch (Refusal& refusal) {
    trace_.refusal = std::move(refusal.reason);
  }
  // It comes before any other reason, since mending those would not help.
  if (auto carried = live_.carried_state()) trace_.refusal = std::move(carried);
}

void Evaluator::evaluate() {
  const TraceRequest& request = sources_.request;
  std::vector<Value> operands{live_.entry(), values_.keyed(Kind::record, Live::lane_record)};
  for (size_t i = 1; i < request.environment.callbacks[request.callback].parameter_count; ++i) {
    operands.push_back(values_.real(code_.leaf(Op::input, request.real, first_argument_input + i)));
  }
  apply(PM_OP_CALL, std::move(operands), nullptr);

  trace_.ordered = std::ranges::any_of(path_.sites(), &Path::Site::unknown);
  if (path_.for_replays()) return;

  // A script that is certain to raise an error still gets its kernel, so that the runtime itself reports the error.
  const std::vector<Path::Site>& sites = path_.sites();
  const auto last_end = std::find_if(sites.rbegin(), sites.rend(), std::mem_fn(&Path::Site::ends));
  if (!path_.alive() && last_end != sites.rend() && last_end->unknown) throw Refusal{last_end->reason};

  if (path_.for_gpu()) {
    const auto foreign = std::ranges::find_if(sites, &Path::Site::foreign);
    if (foreign != sites.end()) throw Refusal{foreign->reason};
    live_.refuse_scratch();
  }

  trace_.scratch = live_.scratch_masks();
  trace_.fields = objects_.written_fields();
  trace_.calls = std::move(path_.calls);
  trace_.bail = path_.bailed();
  trace_.cause = path_.cause();
  for (const Path::Site& site : sites) trace_.sites.push_back(site.reason);

  std::vector<Id> results = trace_.fields;
  results.push_back(trace_.bail);
  for (const DeferredCall& call : trace_.calls) {
    results.push_back(call.lanes);
    results.insert(results.end(), call.fields.begin(), call.fields.end());
    for (const auto& argument : call.arguments) {
      if (const Id* number = std::get_if<Id>(&argument)) results.push_back(*number);
    }
  }
  if (schedule(code_, results).size() > most_instructions) path_.refuse(too_large);
}

// Finding the rows that bail before the others run would slow every kernel that makes an integer. So the callback is
// evaluated once more, with nothing known of such integers. The rows keep their order only if that reaches unknown
// code, or a variable that is both read and written. If not, the survey takes in the look-ups on which that finding
// rests.
void Evaluator::follow_replays() {
  if (trace_.refusal || trace_.ordered || !path_.assumes_ranges || path_.for_gpu()) return;
  Live::Sources sources = sources_;
  sources.for_replays = true;
  Trace replays;
  replays.survey = trace_.survey;
  Evaluator(sources, replays).run();
  trace_.ordered = replays.refusal || replays.ordered;
  if (trace_.ordered) return;
  trace_.survey.look_ups = std::move(replays.survey.look_ups);
  trace_.survey.key_lists = std::move(replays.survey.key_lists);
  trace_.survey.needs_distinct = replays.survey.needs_distinct;
}

bool Evaluator::wants_integers_folded() const { return path_.wanted_constants > 0 && live_.left_integers_unfolded(); }

Trace trace(const TraceRequest& request, const pm_compile& script, Graphs& graphs, const Volatility& volatility) {
  const Releasing releasing(script);
  graphs.trim();
  Trace general;
  Evaluator first({request, script, graphs, volatility, false}, general);
  first.run();
  if (first.wants_integers_folded()) {
    Trace folded;
    Evaluator second({request, script, graphs, volatility, true}, folded);
    second.run();
    if (!folded.refusal && (general.refusal || second.wanted_constants() < first.wanted_constants())) {
      second.follow_replays();
      return folded;
    }
  }
  first.follow_replays();
  return general;
}

}  // namespace polymote::kernel

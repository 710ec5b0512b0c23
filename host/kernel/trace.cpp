#include "kernel/trace.hpp"

namespace polymote::kernel {

Trace trace(const TraceRequest& request, const pm_compile& /*script*/, Graphs& /*graphs*/,
            const Volatility& /*volatility*/) {
  Trace result;
  result.survey.uniform_count = request.first_uniform;
  result.refusal = {{}, "this host has no partial evaluator"};
  return result;
}

}  // namespace polymote::kernel

#include "particles/call_sites.hpp"

#include <algorithm>

#include "particles/host_functions.hpp"
#include "particles/pass.hpp"

namespace polymote {
namespace {

using kernel::Expression;

void bail(kernel::Trace& trace, Expression lanes, kernel::Reason reason) {
  kernel::Builder& code = trace.code;
  const kernel::Id fresh = code.without(lanes.id, trace.bail);
  if (fresh == kernel::Builder::no_lanes) return;
  const kernel::Id cause = code.integer(static_cast<int64_t>(trace.sites.size()));
  trace.cause = trace.cause == kernel::no_id ? cause : code.select(fresh, cause, trace.cause);
  trace.bail = code.accumulate(trace.bail, lanes.id);
  trace.sites.push_back(std::move(reason));
}

}  // namespace

CallSites::CallSites(kernel::Trace& trace, const Routes& routes, kernel::Type real) {
  if (trace.refusal) return;
  for (const kernel::DeferredCall& call : trace.calls) {
    Site site{.name = std::get<std::string>(call.arguments.front()), .where = call.where};
    const Expression lanes{&trace.code, call.lanes};
    Expression count = lanes.with(trace.code.number(1, real));
    if (std::string_view(host_functions()[call.function].name) == "emit") {
      site.target = routes.find(site.name);
      if (!site.target) {
        bail(trace, lanes, {call.where, routes.complaint(site.name)});
        continue;
      }
      count.id = std::get<kernel::Id>(call.arguments.at(1));
      bail(trace, lanes & !((count >= 0) & (count <= max_rate)), {call.where, "the count is out of range"});
      for (const Heirloom heirloom : routes.heirlooms(*site.target)) site.notes.push_back(note_of(call, heirloom.from));
    }
    for (size_t field = field::x; field <= field::vz; ++field) site.notes.push_back(note_of(call, field));
    values.insert(values.end(), {(lanes & (count >= 1)).id, count.id});
    sites.push_back(std::move(site));
  }

  counts_.resize(sites.size() * batch_rows);
  noted_.resize(notes.size() * batch_rows);
  for (size_t site = 0; site < sites.size(); ++site) columns_.push_back(&counts_[site * batch_rows]);
  for (size_t note = 0; note < notes.size(); ++note) {
    columns_.push_back(&noted_[note * batch_rows]);
    values.push_back(notes[note].value);
  }
}

size_t CallSites::note_of(const kernel::DeferredCall& call, size_t field) {
  const Note note{field, call.fields.at(field)};
  const size_t index = std::find(notes.begin(), notes.end(), note) - notes.begin();
  if (index == notes.size()) notes.push_back(note);
  return index;
}

}  // namespace polymote

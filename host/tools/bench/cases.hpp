// Which rows a workload has: its variants, on the tiers that each can run on.
#pragma once

#include <span>
#include <vector>

#include "tools/bench/results.hpp"
#include "tools/bench/settings.hpp"
#include "tools/scene/variants.hpp"

namespace polymote::bench {

struct Case {
  const LanguageVariant* variant;
  Row row;  // it has an error if the variant cannot be played
};

struct CaseList {
  /// Probes each variant in a worker. Throws Error if a script is missing.
  CaseList(const Workload& own, std::span<const Language> languages, const Settings& settings,
           const DiagnosticSink& report);
  CaseList(const CaseList&) = delete;

  const Workload& workload;
  std::vector<LanguageVariant> variants;
  std::vector<Case> cases;  // those that the settings keep
  /// The variants that can stand for the workload, best first: as it is written, unless only another language compiles.
  std::vector<const LanguageVariant*> references;
};

}  // namespace polymote::bench

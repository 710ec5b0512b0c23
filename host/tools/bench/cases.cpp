#include "tools/bench/cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/files/files.hpp"
#include "common/text/text.hpp"
#include "tools/bench/worker.hpp"
#include "tools/platform/system.hpp"

namespace polymote::bench {
namespace {

/// The workload as it is written, and then its port, or else each other language that has all its scripts.
std::vector<LanguageVariant> variants_of(const Workload& workload, std::span<const Language> languages,
                                         const Settings& settings, const DiagnosticSink& report) {
  std::vector<LanguageVariant> variants{make_variant(workload.scene, languages)};
  for (const ScriptUse& script : script_uses(variants.front().scene)) {
    if (!script.file.empty()) require_file(script.file, "script", script.where);
  }
  if (workload.port) {
    if (scripts_of(*workload.port) == scripts_of(workload.scene)) return variants;
    LanguageVariant& port = variants.emplace_back(make_variant(*workload.port, languages));
    if (port.language == variants.front().language) port.language += " (port)";
    return variants;
  }
  for (LanguageVariant& other : other_variants(workload.scene, languages, report)) {
    if (other.trusted && !settings.play.allow_trusted) {
      report({Severity::note, {}, fmt::format("{} is left out by --no-trusted", printable(other.language))});
    } else {
      variants.push_back(std::move(other));
    }
  }
  std::stable_partition(variants.begin() + 1, variants.end(), [](const LanguageVariant& one) { return !one.native; });
  return variants;
}

/// From the slowest to the fastest.
std::vector<Tier> cpu_tiers(const LanguageVariant& variant, const Probe& probe) {
  if (variant.native) return {Tier::native};
  std::vector<Tier> tiers;
  if (!variant.language.empty()) tiers.push_back(Tier::interpreted);
  if (variant.scene.effects.empty()) return tiers;
  if (!probe.refusal.empty() && probe.any_compiled) tiers.push_back(Tier::automatic);
  if (probe.refusal.empty()) tiers.push_back(Tier::vector);
  if (probe.refusal.empty() && probe.has_jit) tiers.push_back(Tier::jit);
  return tiers;
}

std::vector<Row> cpu_rows(const LanguageVariant& variant, const Probe& probe, const Settings& settings) {
  const auto has_fast_build = [](const auto& script) { return id_of(fast_build_of(script)).has_value(); };
  std::vector<Row> rows;
  const std::vector<Tier> tiers = cpu_tiers(variant, probe);
  for (const Tier tier : tiers) {
    // `auto` asks for the best. The native variant stays on any tier, as the measure of the others.
    const Tier wanted = settings.tier == Tier::automatic ? tiers.back() : settings.tier.value_or(tier);
    if (tier != wanted && !variant.native) continue;
    rows.push_back({variant.language, tier, settings.precision.value_or(Precision::exact)});
    // Code that is the same in both precisions has one row.
    if (settings.precision || tier == Tier::interpreted) continue;
    if (variant.native && std::ranges::none_of(scripts_of(variant.scene), has_fast_build)) continue;
    rows.push_back({variant.language, tier, Precision::fast});
  }
  if (!probe.refusal.empty() && !rows.empty()) rows.back().notes.push_back(probe.refusal);
  return rows;
}

/// It is probed in a worker of its own, so that a driver that crashes costs no other row. Only --tier gpu gets a row
/// that says why the GPU cannot be used.
std::optional<Row> gpu_row(const LanguageVariant& variant, const Settings& settings) {
  const bool asked = settings.tier == Tier::gpu;
  if (variant.native || variant.scene.effects.empty()) return std::nullopt;
  if (!asked && (settings.tier || settings.precision == Precision::exact)) return std::nullopt;
  Row row{variant.language, Tier::gpu, Precision::fast};
  try {
    std::string& note = row.notes.emplace_back("it ran on " + Worker(variant, settings).call(&Runner::probe_gpu));
    if (has_word(note, "llvmpipe")) note += ", a software driver, which says nothing of a GPU's speed";
  } catch (const Error& error) {
    if (!asked) return std::nullopt;
    row.error = error.what();
  }
  return row;
}

Probe probe_of(const LanguageVariant& variant, const Settings& settings) {
  if (variant.without_plugin.empty()) return Worker(variant, settings).call(&Runner::probe);
  throw Error({},
              variant.without_plugin.string() + ": no plugin reads such files; 'polymote plugins' lists those that do");
}

}  // namespace

CaseList::CaseList(const Workload& own, std::span<const Language> languages, const Settings& settings,
                   const DiagnosticSink& report)
    : workload(own), variants(variants_of(own, languages, settings, report)) {
  size_t preferred = 0;
  for (const LanguageVariant& variant : variants) {
    // One that is not wanted is probed too, since it may serve as the reference.
    const bool wanted = settings.languages.empty() || variant.language.empty() ||
                        std::ranges::count(settings.languages, variant.language) > 0;
    try {
      const Probe probe = probe_of(variant, settings);
      const bool is_preferred = probe.refusal.empty() && (!variant.native || &variant == variants.data());
      references.insert(is_preferred ? references.begin() + preferred++ : references.end(), &variant);
      if (!wanted) continue;
      for (const Row& row : cpu_rows(variant, probe, settings)) cases.push_back({&variant, row});
      if (const std::optional<Row> row = gpu_row(variant, settings)) cases.push_back({&variant, *row});
    } catch (const Error& error) {
      if (wanted) cases.push_back({&variant, {.language = variant.language, .error = error.what()}});
    }
  }
  if (workload.port) references = {variants.data()};  // A port never stands for its original.
}

}  // namespace polymote::bench

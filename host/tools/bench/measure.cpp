#include "tools/bench/measure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/bench/lineup.hpp"
#include "tools/bench/machine.hpp"
#include "tools/bench/race.hpp"
#include "tools/bench/remote.hpp"
#include "tools/bench/report/words.hpp"
#include "tools/bench/statistics.hpp"

namespace polymote::bench {
namespace {

/// With the second copy that a change of tier makes for a moment.
constexpr double bytes_a_particle = 200;

constexpr double most_waited = 0.05, most_spread = 0.1;

struct Field {
  const Subject& subject;
  std::vector<Contender> contenders;

  /// Those that can stand for the subject: as it is written, unless only another language compiles. A port never
  /// stands for its original.
  std::vector<const Version*> references() const {
    if (subject.port) return {&contenders.front().version};
    std::vector<const Version*> versions;
    for (const bool compiles : {true, false}) {
      for (const Contender& one : contenders) {
        if (one.sound && (one.compiles && (!one.version.native || &one == contenders.data())) == compiles) {
          versions.push_back(&one.version);
        }
      }
    }
    return versions;
  }

  bool has_rows() const {
    return std::ranges::any_of(contenders, [](const Contender& one) { return !one.rows.empty(); });
  }
};

Field gather(const Subject& subject, std::span<const Language> languages, const Settings& settings,
             const DiagnosticSink& report) {
  Field field{subject};
  for (Version& version : versions_of(subject, languages, report)) {
    // The one that is written stays, to be refused with the reason, and so does a port.
    if (version.trusted && !settings.allow_trusted && !field.contenders.empty() && !subject.port) {
      report({Severity::note, {}, fmt::format("{} is left out by --no-trusted", printable(version.language))});
    } else {
      field.contenders.push_back(try_out(std::move(version), settings));
    }
  }
  return field;
}

/// Throws the first reference's Error, if all of them fail.
Course find_course(const Field& field, uint64_t wanted, const Settings& settings) {
  std::optional<Error> failure;
  for (const Version* version : field.references()) {
    try {
      // The child is made after `field`, so it has the subject at the same address.
      return Remote<Player>(patience_for(settings, 1e5), *version, settings)
          .call([subject = &field.subject, wanted](Player& player) { return plot_course(player, *subject, wanted); });
    } catch (const Error& error) {
      if (!failure) failure = error;
    }
  }
  throw Error(failure.value().diagnostic());
}

/// As many rows at a time as memory has room for.
void run_races(Group& group, std::span<const Entry> entries, const Field& field, const Settings& settings,
               const ProgressSink& progress) {
  const Course course = find_course(field, group.asked, settings);
  group.objects = course.objects;
  if (course.objects) group.asked = 0;
  if (!course.seen_whole) {
    for (const Entry& entry : entries) {
      entry.row->notes.emplace_back(
          "the effect was too slow to watch to its peak, which may lie after the timed steps");
    }
  }
  const double room = available_memory() / (bytes_a_particle * course.stretch.particles) - 1;
  if (room < 1) {
    throw Error({}, fmt::format("there is not enough memory for {:.0f} particles", course.stretch.particles));
  }
  const auto at_once = static_cast<size_t>(std::min(room, static_cast<double>(entries.size())));
  for (size_t first = 0; first < entries.size(); first += at_once) {
    const std::span<const Entry> some = entries.subspan(first, std::min(at_once, entries.size() - first));
    group.reference = race(some, field.references(), course, settings, [&](std::string_view doing, double share) {
      progress(doing, (static_cast<double>(first) + share * static_cast<double>(some.size())) /
                          static_cast<double>(entries.size()));
    });
  }
}

/// Each is set against the native row of its own precision, or else the only one.
void compare_with_native(std::vector<Row>& rows) {
  for (Row& row : rows) {
    for (const Row& native : rows) {
      if (!row.figures || native.tier != Tier::native || !native.sound()) continue;
      if (!row.over_native || native.precision == row.precision) row.over_native = row.figures->ns / native.figures->ns;
    }
  }
}

Group measure_group(const Field& field, uint64_t size, const Settings& settings, const ProgressSink& progress) {
  Group group{field.subject.name, field.subject.about, size};
  std::vector<const Version*> versions;
  for (const Contender& contender : field.contenders) {
    group.rows.insert(group.rows.end(), contender.rows.begin(), contender.rows.end());
    versions.resize(group.rows.size(), &contender.version);
  }
  std::vector<Entry> entries;
  for (size_t i = 0; i < versions.size(); ++i) {
    if (group.rows[i].error.empty()) entries.push_back({versions[i], &group.rows[i]});
  }
  try {
    if (!entries.empty()) run_races(group, entries, field, settings, progress);
  } catch (const Error& error) {
    for (const Entry& entry : entries) entry.row->error = error.what();
  }
  compare_with_native(group.rows);
  return group;
}

std::string shortfall_in(const Group& group) {
  const double most = count_of(group);
  const auto asked = static_cast<double>(group.asked);
  if (group.asked == 0 || most == 0 || (most > asked / 1.5 && most < asked * 1.5)) return {};
  return fmt::format("'{}' was timed with {:.0f} particles, not {}; only rates, bursts and capacities can be scaled",
                     printable(group.effect), most, group.asked);
}

}  // namespace

Report measure(std::span<const Subject> subjects, std::span<const Language> languages, const Settings& settings,
               const DiagnosticSink& report, const ProgressSink& progress) {
  std::vector<Field> fields;
  for (const Subject& subject : subjects) {
    progress(subject.name + ": loading", 0);
    if (Field field = gather(subject, languages, settings, report); field.has_rows()) {
      fields.push_back(std::move(field));
    } else {
      report({Severity::note, {subject.scene.file.string()}, "it has no row with that language and tier"});
    }
  }
  if (fields.empty())
    throw Error({}, "there is nothing to time; 'polymote check' says which tiers an effect can run on");

  const std::vector<uint64_t> sizes = settings.sizes.empty() ? std::vector<uint64_t>{0} : settings.sizes;
  Report result{this_machine(languages), today(), Threads(settings.threads).count()};
  result.interpolate = settings.playing.interpolate;
  result.port = settings.port;
  for (size_t i = 0; i < fields.size(); ++i) {
    for (size_t j = 0; j < sizes.size() && (j == 0 || !result.groups.back().objects); ++j) {
      const auto within = [&](std::string_view doing, double share) {
        progress(
            fmt::format("{}: {}", printable(fields[i].subject.name, 16), doing),
            (static_cast<double>(i * sizes.size() + j) + share) / static_cast<double>(fields.size() * sizes.size()));
      };
      result.groups.push_back(measure_group(fields[i], sizes[j], settings, within));
      result.warnings.push_back(shortfall_in(result.groups.back()));
    }
  }
  result.warnings.push_back(noise_in(result));
  std::erase(result.warnings, "");
  return result;
}

std::string noise_in(const Report& report) {
  std::vector<double> waits;
  std::vector<double> spreads;
  for (const Group& group : report.groups) {
    for (const Row& row : group.rows) {
      if (!row.figures) continue;
      waits.push_back(row.figures->waited);
      spreads.push_back(row.figures->spread);
    }
  }
  if (waits.empty()) return {};
  // With several threads, one of them may wait for another.
  if (const double waited = quantile(waits, 0.5); report.threads == 1 && waited > most_waited) {
    return fmt::format("the machine is noisy: other programs had the core for {:.0f}% of the time", 100 * waited);
  }
  if (const double spread = quantile(spreads, 0.5); spread > most_spread) {
    return fmt::format("the machine is noisy, or the steps are uneven: the typical row has a spread of {:.0f}%",
                       100 * spread);
  }
  return {};
}

}  // namespace polymote::bench

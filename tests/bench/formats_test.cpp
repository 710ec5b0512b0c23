// A made-up report in each of its forms.
#include "tools/bench/report/formats.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/playground.hpp"

namespace polymote::bench {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// Two sizes, each with a good row and a failed one. `text` is wherever a user or a plugin has a say.
Report report_with(const std::string& text) {
  Report report{{text, 2, text, "1.0", {{text, text, text}}}, "2026-01-01", 1, {}, {text}};
  for (const double particles : {1000, 100'000}) {
    const Figures figures{.particles = particles, .ns = 1.23456, .spread = 0.02, .p99_ms = 0.5};
    report.groups.push_back({.effect = text,
                             .reference = text,
                             .rows = {{text, Tier::jit, Precision::exact, figures, "", Check::identical, {text}},
                                      {.language = text, .error = text}}});
  }
  return report;
}

std::string error_of_baseline(std::string_view text) {
  const test::Folder folder;
  try {
    read_baseline(folder.write("old.json", text));
  } catch (const Error& error) {
    return std::to_string(error.diagnostic().where.line) + ": " + error.what();
  }
  return {};
}

TEST(Formats, TheTableHasEachFigure) {
  EXPECT_THAT(as_text(report_with("e")),
              AllOf(HasSubstr("e, 100,000 particles\n"), ContainsRegex("e +jit +exact +1\\.23 +2% +0\\.50 +1,620,000 "),
                    ContainsRegex("e +auto +exact +FAILED\n"), Not(HasSubstr("/native"))));
}

TEST(Formats, NamesCannotSteerATerminal) {
  EXPECT_THAT(as_text(report_with("\x1b[2J")), AllOf(Not(HasSubstr("\x1b")), HasSubstr("?[2J")));
}

TEST(Formats, NamesStayTextInThePage) {
  const std::string html = as_html(report_with("\"><script>&\xff"));
  EXPECT_THAT(html,
              AllOf(Not(HasSubstr("<script")), Not(HasSubstr("\xff")), HasSubstr("&quot;&gt;&lt;script&gt;&amp;")));
}

TEST(Formats, ThePageHasChartsAndNeedsNoOtherFile) {
  const std::string html = as_html(report_with("e"));
  EXPECT_THAT(html,
              AllOf(HasSubstr("<rect"), HasSubstr("<polyline"), Not(ContainsRegex("src=|href=|url\\(|\"-?(nan|inf)"))));
}

TEST(Formats, NamesStayTextInASpreadsheet) {
  EXPECT_THAT(
      as_csv(report_with("=1+1,\"")),
      AllOf(testing::StartsWith("effect,language,tier,precision,particles,ns_per_particle,"),
            HasSubstr("\n\"'=1+1,\"\"\",\"'=1+1,\"\"\",jit,exact,1000,1.235,"), Not(ContainsRegex("[,\n]\"?="))));
}

TEST(Formats, TheJsonReadsBackAsABaseline) {
  const test::Folder folder;
  const Baseline baseline = read_baseline(folder.write("old.json", as_json(report_with("é\""))));
  ASSERT_EQ(baseline.rows.size(), 2);
  EXPECT_EQ(baseline.processor, "é\"");
  const Baseline::Row& row = baseline.rows[1];
  EXPECT_EQ(std::tie(row.effect, row.tier, row.precision, row.particles, row.ns, row.spread),
            std::tuple("é\"", "jit", "exact", 100'000, 1.235, 0.02));
}

TEST(Formats, ABadBaselineSaysWhatIsWrong) {
  EXPECT_THAT(error_of_baseline("{\n\"rows\": [\n}"), HasSubstr("3: this is not JSON"));
  EXPECT_THAT(error_of_baseline(""), HasSubstr("1: this is not JSON"));
  EXPECT_THAT(error_of_baseline("[]"), HasSubstr("no list of 'rows'"));
  EXPECT_THAT(error_of_baseline("1e999"), HasSubstr("out of range"));
  EXPECT_THAT(error_of_baseline(std::string(100'000, '[')), HasSubstr("nests"));
  EXPECT_THAT(error_of_baseline(R"({"rows": [7]})"), HasSubstr("'effect' must be text in row 1"));
  EXPECT_THAT(error_of_baseline(R"({"rows": [{"effect": "e", "tier": "", "precision": "", "particles": -1}]})"),
              HasSubstr("'particles' must be a number"));
}

}  // namespace
}  // namespace polymote::bench

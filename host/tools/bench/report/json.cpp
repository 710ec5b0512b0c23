// A report as JSON, and the same read back as a baseline.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "common/files/files.hpp"
#include "tools/bench/report/formats.hpp"
#include "tools/bench/report/record.hpp"

namespace polymote::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int deepest = 64;

struct ToJson {
  Json operator()(std::monostate /*nothing*/) const { return {}; }
  Json operator()(const auto& value) const { return value; }
};

nlohmann::json parse(const std::string& text, const std::string& file) {
  const auto limit_depth = [&](int depth, auto /*event*/, auto& /*value*/) {
    if (depth > deepest) throw Error({file}, fmt::format("it nests more than {} deep", deepest));
    return true;
  };
  try {
    return nlohmann::json::parse(text, limit_depth);
  } catch (const nlohmann::json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    throw Error({file, static_cast<uint32_t>(1 + std::ranges::count(before, '\n'))},
                "this is not JSON; a baseline is what 'polymote bench --json' writes");
  } catch (const nlohmann::json::exception&) {
    throw Error({file}, "it has a number that is out of range");
  }
}

/// Null where there is no such member, or no object.
const nlohmann::json& member_of(const nlohmann::json& object, const char* name) {
  static const nlohmann::json null;
  return object.contains(name) ? object[name] : null;
}

class RowReader {
 public:
  RowReader(const nlohmann::json& row, const std::string& file, size_t index) : row_(row), file_(file), index_(index) {}

  std::string text(const char* name, bool optional = false) const {
    const nlohmann::json& value = member_of(row_, name);
    if (optional && value.is_null()) return {};
    return value.is_string() ? value.get<std::string>() : refuse(name, "text");
  }

  /// 0 for null.
  double number(const char* name) const {
    const nlohmann::json& value = member_of(row_, name);
    if (!value.is_null() && !(value.is_number() && value.get<double>() >= 0)) refuse(name, "a number from 0 up");
    return value.is_null() ? 0 : value.get<double>();
  }

 private:
  [[noreturn]] std::string refuse(const char* name, const char* wanted) const {
    throw Error({file_}, fmt::format("'{}' must be {} in row {}", name, wanted, index_ + 1));
  }

  const nlohmann::json& row_;
  const std::string& file_;
  size_t index_;
};

}  // namespace

std::string as_json(const Report& report) {
  const Machine& machine = report.machine;
  Json runtimes = Json::object();
  for (const auto& [language, runtime] : machine.runtimes) runtimes[language] = runtime;
  Json rows = Json::array();
  for (const Group& group : report.groups) {
    for (const Row& row : group.rows) {
      Json& object = rows.emplace_back();
      for (const auto& [name, value] : record_of(group, row)) object[std::string(name)] = std::visit(ToJson(), value);
    }
  }
  const Json json{{"polymote", machine.polymote},
                  {"date", report.date},
                  {"machine", {{"processor", machine.processor}, {"cores", machine.cores}, {"system", machine.system}}},
                  {"runtimes", runtimes},
                  {"threads", report.threads},
                  {"interpolate", report.interpolate},
                  {"port", report.port.empty() ? Json() : Json(report.port)},
                  {"warnings", report.warnings},
                  {"rows", rows}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Baseline read_baseline(const std::filesystem::path& file) {
  const std::string name = file.string();
  require_file(file, "baseline", {name});
  const nlohmann::json json = parse(read_text(file), name);
  const nlohmann::json& rows = member_of(json, "rows");
  if (!rows.is_array())
    throw Error({name}, "it has no list of 'rows'; a baseline is what 'polymote bench --json' writes");

  Baseline baseline;
  if (const auto& processor = member_of(member_of(json, "machine"), "processor"); processor.is_string()) {
    baseline.processor = processor.get<std::string>();
  }
  if (const auto& threads = member_of(json, "threads"); threads.is_number_unsigned()) {
    baseline.threads = threads.get<unsigned>();
  }
  baseline.interpolate = member_of(json, "interpolate") == true;
  if (const auto& port = member_of(json, "port"); port.is_string()) baseline.port = port.get<std::string>();
  for (size_t i = 0; i < rows.size(); ++i) {
    const RowReader read(rows[i], name, i);
    const Baseline::Row row{read.text("effect"),    read.text("language", true), read.text("tier"),
                            read.text("precision"), read.number("particles"),    read.number("ns_per_particle"),
                            read.number("spread")};
    if (row.ns > 0) baseline.rows.push_back(row);
  }
  return baseline;
}

}  // namespace polymote::bench

#include "runtime/asset/libraries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "common/toml/table_reader.hpp"

namespace polymote {
namespace {

constexpr size_t max_emitters = 256;
constexpr size_t max_depth = 16;

const Setting* key_of(const Setting& table, std::string_view key) { return TableReader(table).find(key); }

[[noreturn]] void refuse_cycle(const Setting& from) {
  throw Error(from.where,
              fmt::format("'{}' leads back to this emitter; remove one 'from' of the cycle", printable(from.text)));
}

[[noreturn]] void refuse_depth(const Setting& from) {
  throw Error(from.where, fmt::format("a chain of 'from' can be at most {} long", max_depth));
}

}  // namespace

std::span<const Setting> emitters_of(const Setting& document) {
  const Setting* list = key_of(document, "emitter");
  if (list == nullptr) return {};
  if (list->kind != Setting::Kind::list)
    throw Error(list->where, "an emitter starts with [[emitter]], in double brackets");
  return list->list(max_emitters);
}

std::string emitter_name(const Setting& emitter) {
  if (const Setting* name = key_of(emitter, "name")) {
    if (name->string().empty()) name->refuse("at least one character");
    return name->text;
  }
  const Setting* script = key_of(emitter, "script");
  if (script == nullptr) return "emitter";
  const std::string& written = script->string();
  return std::filesystem::path(written.substr(written.find_last_of("/\\") + 1)).stem().string();
}

const Setting& Libraries::document(const std::filesystem::path& file) {
  const std::filesystem::path normal = normal_path(file);
  if (const auto found = documents_.find(normal); found != documents_.end()) return found->second;
  Setting& read = documents_.emplace(normal, read_toml(files_, file)).first->second;
  if (noting_) note_asked_keys(read);
  TableReader(read).require_format(1);
  return read;
}

const MergedEmitter& Libraries::merge(const Setting& emitter) {
  if (const auto found = merged_.find(&emitter); found != merged_.end()) return found->second;
  const Setting* from = key_of(emitter, "from");
  if (from == nullptr) return merged_[&emitter] = {emitter};
  if (chain_.size() == max_depth) refuse_depth(*from);

  // The last '#' starts the name, unless it is part of the path, as in "C#/fx.toml".
  Setting path = *from;
  const std::string& written = from->string();
  const size_t mark = lower_case(written).ends_with(".toml") ? std::string::npos : written.rfind('#');
  path.text = written.substr(0, mark);
  const std::string name = mark == std::string::npos ? "" : written.substr(mark + 1);
  std::filesystem::path file = from->where.file;
  if (mark != 0) {
    file = path.path(files_).lexically_normal();
    files_.check_links(file, from->where);
    files_.require(file, "effect file", from->where);
    if (lower_case(file.extension().string()) != ".toml") from->refuse(R"(an effect file, as in "library.toml#name")");
  }
  const Setting& library = document(file);

  chain_.push_back(&emitter);
  const Setting& base = find_emitter(library, name, *from);
  if (std::ranges::count(chain_, &base) > 0) refuse_cycle(*from);
  const MergedEmitter& under = merge(base);
  chain_.pop_back();
  if (under.libraries.size() == max_depth) refuse_depth(*from);

  MergedEmitter merged{emitter, under.libraries};
  merged.libraries.insert(merged.libraries.begin(), &library);
  std::erase_if(merged.table.items, [](const Setting& setting) { return setting.key == "from"; });
  for (const Setting& setting : under.table.items) {
    if (key_of(emitter, setting.key) == nullptr) merged.table.items.push_back(setting);
  }
  return merged_[&emitter] = std::move(merged);
}

const Setting& Libraries::find_emitter(const Setting& library, std::string_view name, const Setting& from) {
  const std::span<const Setting> emitters = emitters_of(library);
  if (emitters.empty()) throw Error(from.where, fmt::format("'{}' has no [[emitter]]", library.where.file));
  if (name.empty() && emitters.size() == 1) return emitters.front();

  // An emitter whose name comes through its own `from` is merged only if no other has the name.
  std::vector<std::string> names;
  bool passed_over_chain = false;
  for (const bool inherited : {false, true}) {
    for (const Setting& emitter : emitters) {
      if ((key_of(emitter, "from") != nullptr && key_of(emitter, "name") == nullptr) != inherited) continue;
      if (inherited && std::ranges::count(chain_, &emitter) > 0) {
        passed_over_chain |= &emitter != chain_.back() || emitters.size() == 1;
        continue;
      }
      if (names.emplace_back(emitter_name(inherited ? merge(emitter).table : emitter)) == name) return emitter;
    }
  }
  if (passed_over_chain && (names.empty() || !name.empty())) refuse_cycle(from);
  const std::vector<std::string_view> known(names.begin(), names.end());
  if (!name.empty() || names.empty()) {
    throw Error(from.where, fmt::format("'{}' has {}", library.where.file, none_among(known, name, "emitter")));
  }
  throw Error(from.where, fmt::format("'{}' has several emitters; add #NAME to the path, where NAME is {}",
                                      library.where.file, printable(list_of(known, "or"), 400)));
}

}  // namespace polymote

#include "runtime/asset/data/read_data.hpp"

#include <fmt/core.h>

#include <set>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "runtime/asset/data/mesh_builder.hpp"
#include "runtime/asset/texture_source.hpp"

namespace polymote {
namespace {

Data read_listed_rows(const Setting& list) {
  std::array<std::vector<double>, 4> columns;
  for (const Setting& row : list.list(max_data_items)) {
    const std::span<const Setting> numbers = row.kind == Setting::Kind::list ? row.list(4) : std::span(&row, 1);
    for (size_t i = 0; i < columns.size(); ++i) columns[i].push_back(i < numbers.size() ? numbers[i].number() : 0);
  }
  Data data{DataKind::rows, {static_cast<uint32_t>(list.items.size()), 1, 1}};
  for (size_t i = 0; i < columns.size(); ++i) data.channels[i] = Buffer::of(std::move(columns[i]));
  return data;
}

Data read_data_file(const DataFile& file, DataKind kind, bool is_srgb) {
  if (kind == DataKind::image) return read_image(file, is_srgb);
  if (kind == DataKind::field) return read_fga(file);
  if (kind == DataKind::rows) return read_csv(file);
  MeshBuilder mesh(file, MeshUse::data);
  read_mesh(file, mesh);
  return std::move(mesh).finish();
}

DataEntry read_entry(FileSystem& files, const Setting& setting) {
  constexpr std::string_view wanted = R"(a table with one of image, field, mesh and rows, as in { image = "a.png" })";
  if (setting.kind != Setting::Kind::table) setting.refuse(wanted);
  TableReader table(setting);
  constexpr std::array extensions{image_extensions, ".fga", ".glb .gltf .obj", ".csv"};
  std::vector<std::pair<DataKind, const Setting*>> sources;
  for (size_t kind = 0; kind < data_kind_names.size(); ++kind) {
    if (const Setting* source =
            table.find(data_kind_names[kind], {.form = Form::file, .extensions = extensions.at(kind)}))
      sources.emplace_back(static_cast<DataKind>(kind), source);
  }
  const Setting* const srgb = table.find("srgb", {.form = Form::boolean, .fallback = boolean_value(false)});
  table.finish();
  if (sources.size() != 1) throw Error(setting.where, fmt::format("'{}' must be {}", printable(setting.key), wanted));
  const auto [kind, source] = sources[0];
  if (srgb != nullptr && kind != DataKind::image) throw Error(srgb->where, "only an image can have 'srgb'");
  if (kind == DataKind::rows && source->kind == Setting::Kind::list)
    return {setting.key, setting.where, read_listed_rows(*source)};
  if (kind == DataKind::rows && source->kind != Setting::Kind::string)
    source->refuse("a list of rows, [[0, 1, 0], [4, 2, 0]], or a CSV file's name");

  const DataFile file{files, source->path(files).lexically_normal(),
                      kind == DataKind::rows ? "CSV file" : name_of(kind), source->where};
  const bool is_srgb = srgb != nullptr && srgb->boolean();
  const auto decode = [&, kind = kind] { return read_data_file(file, kind, is_srgb); };
  return {setting.key, setting.where, files.decoded(file.path, fmt::format("{} {}", name_of(kind), is_srgb), decode),
          file.path};
}

}  // namespace

void DataReader::add_own(const Setting& document) {
  add_from(std::array{&document});
  own_count_ = entries_.size();
}

void DataReader::add_from(std::span<const Setting* const> libraries) {
  const KeyInfo entry{.form = Form::table, .examples = {"{ rows = [] }"}};
  std::set<std::string_view> nearer;
  for (const Setting* const library : libraries) {
    for (const Setting& setting : TableReader(*library).table("data", max_data_entries, entry)) {
      if (nearer.insert(setting.key).second) add(setting);
    }
  }
}

size_t read_data_name(TableReader& table, const std::vector<DataEntry>& entries, DataKind kind) {
  KeyInfo form{.form = Form::word};
  for (const DataEntry& entry : entries) {
    if (entry.value.kind == kind) form.words.push_back(entry.name);
  }
  const Setting* const name = table.find("data", form);
  if (name == nullptr)
    throw Error(table.where(), fmt::format("'data' is missing; it names the {} in [data]", name_of(kind)));
  const auto entry = index_named(entries, name->string());
  if (!entry) throw Error(name->where, "the effect's [data] has " + none_named(entries, name->text, "entry"));
  if (const DataKind found = entries[*entry].value.kind; found != kind) {
    throw Error(name->where, fmt::format("the entry '{}' has the key '{}', and this needs one with '{}'",
                                         printable(name->text), name_of(found), name_of(kind)));
  }
  return *entry;
}

void DataReader::add(const Setting& setting) {
  if (const auto index = index_named(entries_, setting.key)) {
    const DataEntry& other = entries_[*index];
    if (*index < own_count_ || other.where.file == setting.where.file ||
        other.value == read_entry(files_, setting).value)
      return;
    throw Error(setting.where, fmt::format("the data '{}' differs from that of {}, and an effect has one entry of each "
                                           "name; rename one, or give the effect its own",
                                           printable(setting.key), to_string(other.where)));
  }
  if (entries_.size() == max_data_entries) {
    throw Error(setting.where, fmt::format("'{}' takes the effect over its limit of {} entries of data",
                                           printable(setting.key), max_data_entries));
  }
  entries_.push_back(read_entry(files_, setting));
}

}  // namespace polymote

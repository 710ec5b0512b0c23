#include "runtime/api/scenery.hpp"

#include "common/toml/table_reader.hpp"
#include "runtime/api/host.hpp"
#include "runtime/asset/data/data_file.hpp"
#include "runtime/asset/data/model.hpp"
#include "runtime/asset/data/read_data.hpp"

namespace polymote::api {
namespace {

std::shared_ptr<const Model> scenery_in_file(FileSystem& files, const Setting& name, bool height_field) {
  if (!height_field) return read_model(files, name, true);
  const DataFile image{files, name.path(files).lexically_normal(), "image", name.where};
  return std::make_shared<const Model>(height_field_model(read_image(image, false)));
}

std::shared_ptr<const Model> scenery_in_data(FileSystem& files, const std::vector<DataEntry>& data, const Setting& name,
                                             bool height_field) {
  const Setting prop{.where = name.where, .items = {name}};
  TableReader table(prop);
  const DataEntry& entry = data[read_data_name(table, data, height_field ? DataKind::image : DataKind::mesh)];
  if (height_field) return std::make_shared<const Model>(height_field_model(entry.value));
  return read_model({files, entry.file, "mesh", entry.where}, true);
}

}  // namespace

const pm_draft_scenery& SceneryReader::read(HostState& host, drawing::MaterialLibrary& library,
                                            const pm_draft_scenery_desc& desc) {
  const std::shared_ptr<FileSystem> files = host.runtime.open_files();
  const char* const file_key = desc.height_field ? "image" : "mesh";
  const Setting name{.kind = Setting::Kind::string,
                     .key = desc.effect != 0 ? "data" : file_key,
                     .where = {desc.named_in, desc.line},
                     .text = desc.name};
  Look look{.mesh_where = name.where};
  look.mesh = desc.effect != 0 ? scenery_in_data(*files, host.effect(desc.effect).compiled->description().data, name,
                                                 desc.height_field)
                               : scenery_in_file(*files, name, desc.height_field);
  look.mesh_radius = look.mesh->radius();
  mesh_ = library.load_mesh(look, *files);
  files_ = files->names();
  file_names_.clear();
  for (const std::filesystem::path& file : files_) file_names_.push_back(file.c_str());
  return result_ = {mesh_.get(), file_names_.data(), file_names_.size()};
}

}  // namespace polymote::api

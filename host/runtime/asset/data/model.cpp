#include "runtime/asset/data/model.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "common/text/text.hpp"
#include "common/toml/setting.hpp"
#include "runtime/asset/data/mesh_builder.hpp"

namespace polymote {
namespace {

/// A larger height field is resampled to this many vertices a side.
constexpr uint32_t max_height_samples = 512;

pm_mesh_vertex white_vertex(const glm::vec3& at, const glm::vec3& normal, const glm::vec2& uv) {
  return {{at.x, at.y, at.z}, {normal.x, normal.y, normal.z}, {uv.x, uv.y}, {1, 1, 1, 1}};
}

/// Adds a sheet of cells, leaving out triangles that have no area. From its front, columns run right and rows down.
template <class VertexAt>
void add_sheet(Model& model, uint32_t columns, uint32_t rows, VertexAt vertex_at) {
  const auto first = static_cast<uint32_t>(model.vertices.size());
  for (uint32_t row = 0; row <= rows; ++row) {
    for (uint32_t column = 0; column <= columns; ++column) model.vertices.push_back(vertex_at(column, row));
  }
  const auto add_triangle = [&](uint32_t lone, uint32_t a, uint32_t b) {
    if (!std::ranges::equal(model.vertices[a].position, model.vertices[b].position))
      model.indices.insert(model.indices.end(), {lone, a, b});
  };
  for (uint32_t cell = 0; cell < columns * rows; ++cell) {
    const uint32_t top = first + cell + cell / columns;
    const uint32_t bottom = top + columns + 1;
    add_triangle(bottom, top + 1, top);
    add_triangle(top + 1, bottom, bottom + 1);
  }
  model.parts = {{{.wrap = {PM_WRAP_CLAMP, PM_WRAP_CLAMP}}, 0, static_cast<uint32_t>(model.indices.size())}};
}

/// As `fx.sample` reads it. `at` is from 0 to 1.
float height_at(const Data& image, glm::vec2 at) {
  const glm::vec2 size(image.size[0], image.size[1]);
  const glm::vec2 place = glm::clamp(at, 0.0F, 1.0F) * (size - 1.0F);
  const glm::uvec2 low(place);
  const glm::uvec2 high = glm::min(low + 1U, glm::uvec2(size) - 1U);
  const auto row = [&](uint32_t y) {
    const auto pixel = [&](uint32_t x) { return image.channels[0]->at<float>(x + y * image.size[0]); };
    return glm::mix(pixel(low.x), pixel(high.x), glm::fract(place.x));
  };
  return glm::mix(row(low.y), row(high.y), glm::fract(place.y));
}

}  // namespace

double Model::radius() const {
  double radius = 0;
  for (const pm_mesh_vertex& vertex : vertices)
    radius = std::max(radius, glm::length(glm::dvec3(glm::make_vec3(vertex.position))));
  return radius;
}

// Each face shows the whole texture.
Model cube_model() {
  Model cube;
  for (const glm::vec3& normal : {glm::vec3(1, 0, 0), {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
    const glm::vec3 up = normal.y == 0 ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, -normal.y);
    add_sheet(cube, 1, 1, [&](uint32_t column, uint32_t row) {
      const glm::vec2 uv(column, row);
      return white_vertex(0.5F * normal + (uv.x - 0.5F) * glm::cross(up, normal) + (0.5F - uv.y) * up, normal, uv);
    });
  }
  return cube;
}

// The texture is a map of longitude and latitude, whose middle faces +Z.
Model sphere_model() {
  constexpr uint32_t meridians = 24;
  constexpr uint32_t bands = 12;
  Model sphere;
  add_sheet(sphere, meridians, bands, [&](uint32_t column, uint32_t row) {
    const glm::vec2 uv = glm::vec2(column, row) / glm::vec2(meridians, bands);
    const glm::vec2 angles = glm::vec2(2 * (column % meridians), row) / glm::vec2(meridians, bands) * glm::pi<float>();
    const float ring = row % bands == 0 ? 0 : std::sin(angles.y);
    const glm::vec3 normal(-ring * std::sin(angles.x), std::cos(angles.y), -ring * std::cos(angles.x));
    return white_vertex(0.5F * normal, normal, uv);
  });
  return sphere;
}

// There is a vertex for each pixel, and the outermost are on the edges.
Model height_field_model(const Data& image) {
  const glm::uvec2 cells = glm::clamp(glm::uvec2(image.size[0], image.size[1]), 2U, max_height_samples) - 1U;
  const glm::vec2 step = 1.0F / glm::vec2(cells);
  Model field;
  add_sheet(field, cells.x, cells.y, [&](uint32_t column, uint32_t row) {
    const glm::vec2 at = glm::vec2(column, row) / glm::vec2(cells);
    const auto rise = [&](glm::vec2 by) { return height_at(image, at + by) - height_at(image, at - by); };
    const glm::vec2 run = glm::min(at + step, 1.0F) - glm::max(at - step, 0.0F);
    const glm::vec2 slope = glm::vec2(rise({step.x, 0}), rise({0, step.y})) / run;
    return white_vertex({at.x - 0.5F, height_at(image, at), at.y - 0.5F},
                        glm::normalize(glm::vec3(-slope.x, 1, -slope.y)), at);
  });
  return field;
}

std::shared_ptr<const Model> read_model(FileSystem& files, const Setting& setting, bool with_images) {
  if (setting.string().find_first_of("./\\") != std::string::npos)
    return read_model({files, setting.path(files).lexically_normal(), "mesh", setting.where}, with_images);
  if (lower_case(setting.text) == "cube") return std::make_shared<const Model>(cube_model());
  if (lower_case(setting.text) == "sphere") return std::make_shared<const Model>(sphere_model());
  setting.refuse("cube or sphere, or the name of a glTF, GLB or OBJ file with its extension");
}

std::shared_ptr<const Model> read_model(const DataFile& file, bool with_images) {
  return file.files.decoded(file.path, with_images ? "textured model" : "model", [&] {
    MeshBuilder mesh(file, with_images ? MeshUse::textured_model : MeshUse::model);
    read_mesh(file, mesh);
    return std::make_shared<const Model>(std::move(mesh).finish_model());
  });
}

}  // namespace polymote

// The triangles of a glTF file's default scene, placed by its nodes and skins.
#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>

#include "runtime/asset/data/gltf_materials.hpp"

namespace polymote {
namespace {

bool mirrors(const glm::dmat4& transform) { return glm::determinant(glm::dmat3(transform)) < 0; }

/// By the matrix of cofactors, which a flattened mesh has too.
glm::dvec3 transformed_normal(const glm::dmat4& transform, const glm::dvec3& normal) {
  const glm::dmat3 axes(transform);
  const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1]));
  return cofactors * (mirrors(transform) ? -normal : normal);
}

class GltfScene {
 public:
  GltfScene(const DataFile& file, MeshBuilder& mesh)
      : file_(file),
        gltf_(file),
        model_(gltf_.model()),
        mesh_(mesh),
        materials_(file, gltf_, mesh),
        transforms_(model_.nodes.size()) {}

  void read() {
    const std::vector<int> roots = nodes_without_parents();
    place(roots);
    const bool has_scene = !model_.scenes.empty();
    for (const int node :
         descend(has_scene ? gltf_.at(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes : roots)) {
      const tinygltf::Node& shown = model_.nodes[node];
      if (shown.mesh != -1) add_mesh(gltf_.at(model_.meshes, shown.mesh, "mesh"), transforms_[node], joints_of(shown));
    }
    if (model_.nodes.empty()) {
      for (const tinygltf::Mesh& mesh : model_.meshes) add_mesh(mesh, glm::dmat4(1), {});
    }
  }

 private:
  using Attributes = std::map<std::string, int>;
  using Joints = std::vector<glm::dmat4>;

  /// A run of the mesh's vertices.
  struct Vertices {
    size_t first = 0;
    size_t count = 0;
    bool is_mirrored = false;
  };

  std::vector<int> nodes_without_parents() const {
    std::vector<int> nodes(model_.nodes.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    for (const tinygltf::Node& node : model_.nodes) {
      for (const int child : node.children) {
        gltf_.at(model_.nodes, child, "node");
        nodes[child] = -1;
      }
    }
    std::erase(nodes, -1);
    return nodes;
  }

  /// These nodes and all below them, depth first.
  std::vector<int> descend(const std::vector<int>& roots) const {
    std::vector<int> order;
    std::vector<bool> seen(model_.nodes.size());
    for (std::vector<int> waiting(roots.rbegin(), roots.rend()); !waiting.empty();) {
      const int node = order.emplace_back(waiting.back());
      waiting.pop_back();
      const std::vector<int>& children = gltf_.at(model_.nodes, node, "node").children;
      if (seen[node]) file_.refuse(fmt::format("node {} has two parents, or is its own ancestor", node));
      seen[node] = true;
      waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    return order;
  }

  void place(const std::vector<int>& roots) {
    std::ranges::fill(transforms_, glm::dmat4(1));
    for (const int node : descend(roots)) {
      transforms_[node] *= own_transform(node);
      for (const int child : model_.nodes[node].children) transforms_[child] = transforms_[node];
    }
  }

  glm::dmat4 own_transform(int index) const {
    const auto has = [&](const std::vector<double>& numbers, size_t count, std::string_view name) {
      if (!numbers.empty() && numbers.size() != count)
        file_.refuse(fmt::format("the {} of node {} has {} numbers, not {}", name, index, numbers.size(), count));
      return !numbers.empty();
    };
    const tinygltf::Node& node = model_.nodes[index];
    if (has(node.matrix, 16, "matrix")) return glm::make_mat4(node.matrix.data());
    glm::dmat4 transform(1);
    if (const std::vector<double>& turn = node.rotation; has(turn, 4, "rotation"))
      transform = glm::mat4_cast(glm::normalize(glm::dquat(turn[3], turn[0], turn[1], turn[2])));
    if (has(node.scale, 3, "scale")) transform = glm::scale(transform, glm::make_vec3(node.scale.data()));
    if (has(node.translation, 3, "translation")) transform[3] = {glm::make_vec3(node.translation.data()), 1};
    return transform;
  }

  /// For work that a small file can ask for many times over, and that adds no vertex or triangle.
  void tally(size_t& total, size_t more, std::string_view what) const {
    total += more;
    if (total > max_data_items) file_.refuse(fmt::format("it is over the limit of {} {}", max_data_items, what));
  }

  /// Empty if the node has no skin.
  const Joints& joints_of(const tinygltf::Node& node) {
    const auto [joints, is_new] = skins_.try_emplace(node.skin);
    if (is_new && node.skin != -1) joints->second = read_skin(node.skin);
    return joints->second;
  }

  Joints read_skin(int index) {
    const tinygltf::Skin& skin = gltf_.at(model_.skins, index, "skin");
    Joints joints;
    for (const int joint : skin.joints) joints.push_back(gltf_.at(transforms_, joint, "node"));
    if (skin.inverseBindMatrices == -1) return joints;
    if (const auto& sparse = gltf_.at(model_.accessors, skin.inverseBindMatrices, "accessor").sparse; sparse.isSparse)
      tally(sparse_binds_, static_cast<size_t>(sparse.count), "sparse bind matrices");
    const std::vector<double> binds = gltf_.numbers(skin.inverseBindMatrices, TINYGLTF_TYPE_MAT4, joints.size());
    if (binds.size() < 16 * joints.size()) file_.refuse(fmt::format("skin {} has too few bind matrices", index));
    for (size_t i = 0; i < joints.size(); ++i) joints[i] *= glm::make_mat4(&binds[16 * i]);
    return joints;
  }

  /// Empty if the primitive does not have it.
  std::vector<double> attribute(const Attributes& attributes, const std::string& name, int type, size_t count) const {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return {};
    std::vector<double> numbers = gltf_.numbers(found->second, type);
    if (const size_t has = model_.accessors[found->second].count; has != count)
      file_.refuse(fmt::format("a primitive has {} vertices, and its {} has {}", count, name, has));
    return numbers;
  }

  /// The joints and weights of a primitive's vertices, four to a set.
  using Influences = std::vector<std::pair<std::vector<double>, std::vector<double>>>;

  Influences influences_on(const Attributes& attributes, size_t count) {
    const auto has = [&](std::string_view name, size_t set) {
      return attributes.contains(fmt::format("{}_{}", name, set));
    };
    size_t set_count = 0;
    while (has("JOINTS", set_count) && has("WEIGHTS", set_count)) ++set_count;
    tally(weight_sets_, set_count * count, "sets of four skin weights");
    Influences sets(set_count);
    for (size_t set = 0; set < set_count; ++set) {
      sets[set] = {attribute(attributes, fmt::format("JOINTS_{}", set), TINYGLTF_TYPE_VEC4, count),
                   attribute(attributes, fmt::format("WEIGHTS_{}", set), TINYGLTF_TYPE_VEC4, count)};
    }
    return sets;
  }

  /// Nothing if no joint moves the vertex.
  std::optional<glm::dmat4> skinned(const Influences& influences, const Joints& joints, size_t vertex) const {
    glm::dmat4 sum(0);
    double total = 0;
    for (const auto& [indices, weights] : influences) {
      for (size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
        if (weights[i] == 0) continue;
        if (!(indices[i] >= 0 && indices[i] < static_cast<double>(joints.size())))
          file_.refuse(fmt::format("a vertex uses joint {}, and its skin has only {}", indices[i], joints.size()));
        sum += joints[static_cast<size_t>(indices[i])] * weights[i];
        total += weights[i];
      }
    }
    return total > 0 ? std::optional(sum / total) : std::nullopt;
  }

  std::vector<VertexPaint> paints_of(const Attributes& attributes, int uv_set, size_t count) const {
    std::vector<VertexPaint> paints(count);
    const std::vector<double> uvs =
        attribute(attributes, fmt::format("TEXCOORD_{}", uv_set), TINYGLTF_TYPE_VEC2, count);
    for (size_t i = 0; i < uvs.size() / 2; ++i) paints[i].uv = glm::make_vec2(&uvs[2 * i]);
    if (!attributes.contains("COLOR_0")) return paints;
    const bool has_alpha = gltf_.at(model_.accessors, attributes.at("COLOR_0"), "accessor").type == TINYGLTF_TYPE_VEC4;
    const std::vector<double> colors =
        attribute(attributes, "COLOR_0", has_alpha ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3, count);
    for (size_t i = 0; i < count; ++i)
      paints[i].color = has_alpha ? glm::make_vec4(&colors[4 * i]) : glm::dvec4(glm::make_vec3(&colors[3 * i]), 1);
    return paints;
  }

  Vertices add_vertices(const Attributes& attributes, int uv_set, const glm::dmat4& node, const Joints& joints) {
    const std::vector<double> positions = gltf_.numbers(attributes.at("POSITION"), TINYGLTF_TYPE_VEC3);
    Vertices vertices{mesh_.vertex_count(), positions.size() / 3};
    const std::vector<double> normals = attribute(attributes, "NORMAL", TINYGLTF_TYPE_VEC3, vertices.count);
    const Influences influences = joints.empty() ? Influences() : influences_on(attributes, vertices.count);
    const std::vector<VertexPaint> paints =
        mesh_.is_model() ? paints_of(attributes, uv_set, vertices.count) : std::vector<VertexPaint>();
    for (size_t i = 0; i < vertices.count; ++i) {
      const glm::dmat4 transform = skinned(influences, joints, i).value_or(node);
      if (i == 0) vertices.is_mirrored = mirrors(transform);
      const glm::dvec4 position = transform * glm::dvec4(glm::make_vec3(&positions[3 * i]), 1);
      const glm::dvec3 normal =
          normals.empty() ? glm::dvec3(0) : transformed_normal(transform, glm::make_vec3(&normals[3 * i]));
      mesh_.add_vertex({position.x, position.y, position.z}, {normal.x, normal.y, normal.z},
                       paints.empty() ? VertexPaint() : paints[i]);
    }
    return vertices;
  }

  void add_triangles(const tinygltf::Primitive& primitive, const Vertices& vertices) {
    std::vector<double> indices(primitive.indices == -1 ? vertices.count : 0);
    std::iota(indices.begin(), indices.end(), 0);
    if (primitive.indices != -1) indices = gltf_.numbers(primitive.indices, TINYGLTF_TYPE_SCALAR);
    const auto corner = [&](size_t i) {
      if (!(indices[i] >= 0 && indices[i] < static_cast<double>(vertices.count)))
        file_.refuse(
            fmt::format("a triangle has the index {}, and its primitive has {} vertices", indices[i], vertices.count));
      return static_cast<uint32_t>(vertices.first + static_cast<size_t>(indices[i]));
    };
    const bool is_list = primitive.mode == TINYGLTF_MODE_TRIANGLES;
    if (is_list && indices.size() % 3 != 0)
      file_.refuse(fmt::format("a primitive has {} corners, which do not make whole triangles", indices.size()));
    for (size_t last = 2; last < indices.size(); last += is_list ? 3 : 1) {
      const uint32_t first = corner(primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : last - 2);
      const bool is_reversed =
          (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP && last % 2 == 1) != vertices.is_mirrored;
      mesh_.add_triangle(first, corner(is_reversed ? last : last - 1), corner(is_reversed ? last - 1 : last));
    }
  }

  void add_mesh(const tinygltf::Mesh& mesh, const glm::dmat4& node, const Joints& joints) {
    // Primitives that have the same attributes and set of texture coordinates share their vertices.
    std::map<std::pair<Attributes, int>, Vertices> added;
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      tally(attributes_, std::max<size_t>(primitive.attributes.size(), 1), "attributes of primitives");
      if (primitive.mode < TINYGLTF_MODE_POINTS || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
        file_.refuse(fmt::format("a primitive has the unknown mode {}", primitive.mode));
      if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) continue;
      const GltfMaterial& material = materials_.at(mesh_.is_model() ? primitive.material : -1);
      if (mesh_.is_model()) mesh_.use_material(material);
      const auto [vertices, is_new] = added.try_emplace({primitive.attributes, material.uv_set});
      if (is_new) vertices->second = add_vertices(primitive.attributes, material.uv_set, node, joints);
      add_triangles(primitive, vertices->second);
    }
  }

  const DataFile& file_;
  GltfFile gltf_;
  const tinygltf::Model& model_;
  MeshBuilder& mesh_;
  GltfMaterials materials_;
  std::vector<glm::dmat4> transforms_;  // from each node to the scene
  std::map<int, Joints> skins_;
  size_t sparse_binds_ = 0;
  size_t weight_sets_ = 0;
  size_t attributes_ = 0;
};

}  // namespace

void read_gltf(const DataFile& file, MeshBuilder& mesh) { GltfScene(file, mesh).read(); }

}  // namespace polymote

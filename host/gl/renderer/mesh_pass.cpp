#include "gl/renderer/mesh_pass.hpp"

#include "gl/renderer/state_guard.hpp"

namespace polymote::renderer {
namespace {

template <class DrawPart>
void for_each_mesh_part(const Pipeline& pipeline, const pm_mesh& mesh, size_t first_record, DrawPart draw_part) {
  StateGuard guard;
  guard.restore(glBindVertexArray, gl::integer(GL_VERTEX_ARRAY_BINDING));
  guard.restore(glFrontFace, gl::integer(GL_FRONT_FACE));
  glFrontFace(GL_CCW);
  pipeline.mesh->bind();
  pipeline.program->set("pm_first_record", static_cast<int>(first_record));
  for (size_t part = 0; part < mesh.part_count; ++part) {
    gl::bind_texture(0, *pipeline.mesh_textures[part]);
    pipeline.program->set("pm_double_sided", mesh.parts[part]->double_sided);
    draw_part(part);
  }
}

}  // namespace

void draw_meshes(const Pipeline& pipeline, const pm_draw_command& command) {
  const pm_mesh& mesh = *command.material->mesh;
  for_each_mesh_part(pipeline, mesh, command.first,
                     [&](size_t part) { gl::MeshBuffers::draw(*mesh.parts[part], command.count); });
}

void draw_meshes(const Pipeline& pipeline, const pm_mesh& mesh, const pm_device_sprites& batch) {
  StateGuard guard;
  guard.bind_buffer(GL_DRAW_INDIRECT_BUFFER, batch.draws);
  for_each_mesh_part(pipeline, mesh, 0, [](size_t part) {
    constexpr size_t draw_bytes = 5 * sizeof(uint32_t);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset into a buffer as a pointer.
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, reinterpret_cast<const void*>(part * draw_bytes));
  });
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);  // before the next frame writes to the buffers that this reads
}

}  // namespace polymote::renderer

#include "app/gl/mesh_viewer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "app/gl/buffer_texture.h"
#include "app/gl/projection.h"

namespace kernelscope {
namespace {

constexpr float kPointSizeInSpacings = 0.3F;
constexpr float kMaxPointSize = 8;

std::vector<GLuint> sequence(int count, int step) {
  std::vector<GLuint> indices(count);
  for (int i = 0; i < count; ++i) indices[i] = i * step;
  return indices;
}

}  // namespace

void MeshViewer::draw(const Canvas& canvas, const Camera& camera, const Viewport& viewport) {
  const Size grid = canvas.layer(LayerKind::kGridMesh).size;
  const int max_vertices = BufferTexture::max_texels(sizeof(Vec4f));
  if (canvas.mesh_style() == MeshStyle::kSurface && std::cmp_greater(grid.area(), max_vertices)) {
    throw Unavailable(
        fmt::format("this OpenGL lights at most {} vertices, and the grid is {}x{}; points and wires still work",
                    max_vertices, grid.width, grid.height));
  }
  scene_.begin(viewport.size);
  backdrop_.use();
  backdrop_.draw();

  const GLuint buffer = canvas.storage().gl_buffer(LayerKind::kGridMesh);
  const VertexSource vertices(buffer);
  const BufferTexture neighbours(0, buffer, GL_RGBA32F);
  const Program& program = canvas.mesh_style() == MeshStyle::kSurface ? lit_ : unlit_;
  program.use();
  program.set("projection", projection_of(camera, viewport.size));
  program.set("eye", to_glm(camera.eye));
  program.set("columns", grid.width);
  program.set("rows", grid.height);
  const float spacing = static_cast<float>(viewport.size.height) / static_cast<float>(grid.height);
  glPointSize(std::clamp(kPointSizeInSpacings * spacing, 1.5F, kMaxPointSize));
  glEnable(GL_DEPTH_TEST);
  draw_grid(grid, canvas.mesh_style());
  glDisable(GL_DEPTH_TEST);
  scene_.copy_to(viewport);
}

void MeshViewer::draw_grid(Size size, MeshStyle style) const {
  if (style == MeshStyle::kPoints) {
    KS_GL(glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(size.area())));
  } else if (style == MeshStyle::kWires) {
    draw_strips(GL_LINE_STRIP, sequence(size.width, 1), size.height, size.width);
    draw_strips(GL_LINE_STRIP, sequence(size.height, size.width), size.width, 1);
  } else {
    std::vector<GLuint> band;
    for (const GLuint x : sequence(size.width, 1)) band.insert(band.end(), {x, x + size.width});
    draw_strips(GL_TRIANGLE_STRIP, band, size.height - 1, size.width);
  }
}

void MeshViewer::draw_strips(GLenum mode, const std::vector<GLuint>& indices, int count, int step) const {
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
  KS_GL(glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(indices.size() * sizeof(GLuint)), indices.data(),
                     GL_STREAM_DRAW));
  for (int strip = 0; strip < count; ++strip) {
    glDrawElementsBaseVertex(mode, static_cast<GLsizei>(indices.size()), GL_UNSIGNED_INT, nullptr, strip * step);
  }
  check_gl("glDrawElementsBaseVertex");
}

}  // namespace kernelscope

#include "app/gl/scenery_viewer.h"

#include "app/gl/projection.h"

namespace kernelscope {
namespace {

void draw_parts(const Canvas& canvas, const Program& program) {
  const GlVertexArray array;
  glBindVertexArray(array.name());
  glBindBuffer(GL_ARRAY_BUFFER, canvas.storage().gl_buffer(LayerKind::kVertices));
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, canvas.storage().gl_buffer(LayerKind::kTriangles));
  for (const GLuint attribute : {0, 1}) {
    glEnableVertexAttribArray(attribute);
    KS_GL(glVertexAttribPointer(attribute, 3, GL_FLOAT, GL_FALSE, sizeof(MeshVertex),
                                buffer_offset(attribute * sizeof(Vec3f))));
  }
  for (const Scenery::Part& part : canvas.scenery().parts) {
    program.set("offset", to_glm(part.offset));
    glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(3 * part.size.triangles), GL_UNSIGNED_INT,
                             buffer_offset(part.first.triangles * sizeof(MeshTriangle)),
                             static_cast<GLint>(part.first.vertices));
  }
  check_gl("glDrawElementsBaseVertex");
}

}  // namespace

void SceneryViewer::draw(const Canvas& canvas, const Camera& camera, const Viewport& viewport) {
  const Scenery& scenery = canvas.scenery();
  const bool is_model = scenery.shader_macro.empty();
  const std::string macro = is_model ? "MODEL" : scenery.shader_macro;
  const Shaders& shaders =
      shaders_.try_emplace(macro, is_model ? "backdrop.frag" : "scenery.frag", "#define " + macro).first->second;
  const CameraAxes axes = camera.axes();
  const float half_height = camera.half_height();
  const glm::vec2 view = to_glm(viewport.size);
  scene_.begin(viewport.size);
  shaders.sky.use();
  shaders.sky.set("right", to_glm(axes.right) * half_height * view.x / view.y);
  shaders.sky.set("up", to_glm(axes.up) * half_height);
  shaders.sky.set("forward", to_glm(axes.forward));
  shaders.sky.draw();

  const Program& program = shaders.surface;
  program.use();
  program.set("projection", projection_of(camera, viewport.size));
  program.set("eye", to_glm(camera.eye));
  program.set("right", to_glm(axes.right));
  program.set("up", to_glm(axes.up));
  program.set("scale", to_glm(scenery.scale));
  program.set("shift", to_glm(scenery.shift));
  program.set("is_z_up", scenery.is_z_up ? 1 : 0);
  for (const auto& [name, value] : scenery.uniforms) program.set(name.c_str(), value);
  glEnable(GL_DEPTH_TEST);
  // A scan is open where it meets the grid's faces, so its back shows.
  if (!is_model) glEnable(GL_CULL_FACE);
  draw_parts(canvas, program);
  glDisable(GL_CULL_FACE);
  glDisable(GL_DEPTH_TEST);
  scene_.copy_to(viewport);
}

}  // namespace kernelscope

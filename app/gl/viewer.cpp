#include "app/gl/viewer.h"

#include "kernels/runtime/trace.h"

namespace kernelscope {
namespace {

template <typename T>
T& get_or_create(std::optional<T>& lazy) {
  return lazy ? *lazy : lazy.emplace();
}

}  // namespace

void Viewer::draw(const Runner& runner, const Viewport& viewport) {
  const TraceRange range("draw");
  if (is_software_) {
    // A software renderer's timestamps are taken when a draw is queued, not when it is done.
    Timer clock(Device::cpu());
    clock.start();
    draw_layers(runner, viewport);
    glFinish();
    clock.stop();
    draw_ms_ = clock.milliseconds();
    return;
  }
  const bool times_this_draw = collect_time();
  if (times_this_draw) glQueryCounter(started_.name(), GL_TIMESTAMP);
  draw_layers(runner, viewport);
  if (times_this_draw) glQueryCounter(ended_.name(), GL_TIMESTAMP);
  is_timing_ = true;
}

void Viewer::draw_layers(const Runner& runner, const Viewport& viewport) {
  const Canvas& canvas = runner.canvas();
  const std::optional<Camera> camera = runner.camera();
  const bool has_image = canvas.layer(LayerKind::kImage).is_shown();
  if (has_image && (camera || canvas.is_framed())) {
    get_or_create(image_).stretch(canvas, viewport);
  } else if (has_image) {
    get_or_create(image_).draw(canvas, runner.framing(), viewport);
  }
  if (!camera) return;
  if (canvas.layer(LayerKind::kVertices).is_shown()) get_or_create(scenery_).draw(canvas, *camera, viewport);
  if (canvas.layer(LayerKind::kGridMesh).is_shown()) get_or_create(mesh_).draw(canvas, *camera, viewport);
  if (canvas.has_picture_of_points(*camera, viewport.size)) {
    get_or_create(image_).stretch(canvas, viewport, LayerKind::kPictureOfPoints);
  } else if (canvas.layer(LayerKind::kPoints).is_shown()) {
    get_or_create(points_).draw(canvas, *camera, viewport);
  }
}

bool Viewer::collect_time() {
  if (!is_timing_) return true;
  GLint has_ended = GL_FALSE;
  KS_GL(glGetQueryObjectiv(ended_.name(), GL_QUERY_RESULT_AVAILABLE, &has_ended));
  if (has_ended == GL_FALSE) return false;
  GLuint64 start_ns = 0;
  GLuint64 end_ns = 0;
  glGetQueryObjectui64v(started_.name(), GL_QUERY_RESULT, &start_ns);
  glGetQueryObjectui64v(ended_.name(), GL_QUERY_RESULT, &end_ns);
  draw_ms_ = static_cast<double>(end_ns - start_ns) * 1e-6;
  is_timing_ = false;
  return true;
}

void clear_framebuffer(const Viewport& viewport) {
  viewport.bind();
  glClearColor(0.035F, 0.043F, 0.063F, 1);
  KS_GL(glClear(GL_COLOR_BUFFER_BIT));
}

}  // namespace kernelscope

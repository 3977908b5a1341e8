#include "app/gl/points_viewer.h"

#include "app/gl/projection.h"
#include "app/paint/points_picture.h"

namespace kernelscope {

PointsViewer::PointsViewer(GLenum format) : light_({.color = format}) {
  for (int level = 0; level < kBloomLevels; ++level) bloom_.emplace_back(RenderTarget::Format{.color = format});
}

void PointsViewer::draw(const Canvas& canvas, const Camera& camera, const Viewport& viewport) {
  splat(canvas, camera, viewport.size);
  blur_into_bloom(viewport.size);
  viewport.bind();
  light_.bind_texture(0);
  bloom_.front().bind_texture(1);
  compose_.use();
  compose_.set("bloom", 1);
  compose_.set("bloom_gain", canvas.glow().bloom / kBloomLevels);
  compose_.set("corner", glm::vec2(viewport.x, viewport.y));
  compose_.draw();
}

void PointsViewer::splat(const Canvas& canvas, const Camera& camera, Size size) {
  light_.sized(size).bind();
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);

  const int count = canvas.layer(LayerKind::kPoints).size.width;
  const PointLook look = look_of_points(count, size.height, canvas.glow());
  const VertexSource vertices(canvas.storage().gl_buffer(LayerKind::kPoints));
  points_.use();
  points_.set("projection", projection_of(camera, size));
  points_.set("focus_distance", length(camera.eye - camera.target));
  points_.set("brightness", look.brightness);
  points_.set("two_tone", static_cast<int>(canvas.glow().palette == Glow::Palette::kTwoTone));
  glPointSize(look.diameter);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glDrawArrays(GL_POINTS, 0, count);
  if (canvas.layer(LayerKind::kLines).is_shown()) add_lines(canvas, projection_of(camera, size));
  glDisable(GL_BLEND);
  check_gl("glDrawArrays(GL_POINTS)");
}

void PointsViewer::add_lines(const Canvas& canvas, const glm::mat4& projection) {
  const VertexSource ends(canvas.storage().gl_buffer(LayerKind::kLines));
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(LineEnd), nullptr);
  glEnableVertexAttribArray(1);
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(LineEnd), buffer_offset(offsetof(LineEnd, light)));
  lines_.use();
  lines_.set("projection", projection);
  glDrawArrays(GL_LINES, 0, 2 * canvas.layer(LayerKind::kLines).size.width);
}

void PointsViewer::blur_into_bloom(Size size) {
  blur_.use();
  const auto blur = [&](const RenderTarget& from, const Viewport& to, float reach) {
    to.bind();
    from.bind_texture(0);
    blur_.set("reach", reach / to_glm(from.viewport().size));
    blur_.draw();
  };
  const RenderTarget* larger = &light_;
  int shrink = kFirstBloomShrink;
  for (RenderTarget& level : bloom_) {
    blur(*larger, level.sized({divide_up(size.width, shrink), divide_up(size.height, shrink)}), 1.0F);
    larger = &level;
    shrink *= 2;
  }
  glEnable(GL_BLEND);
  for (std::size_t level = bloom_.size() - 1; level > 0; --level)
    blur(bloom_[level], bloom_[level - 1].viewport(), 0.6F);
  glDisable(GL_BLEND);
}

}  // namespace kernelscope

#include "kernels/nbody/half_view.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::nbody {
namespace {

struct MovePoint {
  HalfView half;
  Vec4f* points;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    const Vec3f position = half.moved(points[i].xyz());
    points[i] = with_w(half.depth_of(position) < 0 ? half.eye : position, points[i].w);
  }
};

struct MoveLine {
  HalfView half;
  LineSegment* lines;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    LineSegment& line = lines[i];
    line.from.position = half.moved(line.from.position);
    line.to.position = half.moved(line.to.position);
    const float from = half.depth_of(line.from.position);
    const float to = half.depth_of(line.to.position);
    if (from < 0 && to < 0) {
      line = {};
    } else if (from < 0 || to < 0) {
      (from < 0 ? line.from : line.to).position = mix(line.from.position, line.to.position, from / (from - to));
    }
  }
};

}  // namespace

void move_into(Device device, HalfView half, std::span<Vec4f> points, std::span<LineSegment> lines) {
  for_each(device, "nbody move points", points.size(), MovePoint{half, points.data()});
  for_each(device, "nbody move lines", lines.size(), MoveLine{half, lines.data()});
}

}  // namespace kernelscope::nbody

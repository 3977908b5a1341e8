#include "kernels/nbody/half_view.h"

#include "kernels/runtime/for_each.h"

namespace kernelscope::nbody {
namespace {

struct HidePoint {
  HalfView half;
  Vec4f* points;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    if (half.depth_of(points[i].xyz()) < 0) points[i] = with_w(half.eye, points[i].w);
  }
};

struct CutLine {
  HalfView half;
  LineSegment* lines;

  KS_HOST_DEVICE void operator()(std::size_t i) const {
    LineSegment& line = lines[i];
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

void keep_within(Device device, HalfView half, std::span<Vec4f> points, std::span<LineSegment> lines) {
  for_each(device, "nbody hide points", points.size(), HidePoint{half, points.data()});
  for_each(device, "nbody cut lines", lines.size(), CutLine{half, lines.data()});
}

}  // namespace kernelscope::nbody

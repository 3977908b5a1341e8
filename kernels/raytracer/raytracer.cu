// The simple path tracer: one thread a pixel, which follows its paths one after another.
#include "kernels/raytracer/pass.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::raytracer {
namespace {

struct TracePixel {
  Pass pass;

  KS_HOST_DEVICE void operator()(std::size_t job) const {
    const Pixel pixel = pass.pixel_of(static_cast<unsigned>(job));
    if (!pass.contains(pixel)) return;
    Vec3f sum;
    for (int sample = 0; sample < pass.samples; ++sample) {
      Path path = pass.start_path(pixel, sample);
      while (path.advance(pass.scene, pass.max_bounces)) {
      }
      sum += path.radiance();
    }
    pass.record(pixel, sum);
  }
};

}  // namespace

void trace_simple(Device device, const Pass& pass) { for_each(device, "trace_simple", pass.jobs(), TracePixel{pass}); }

}  // namespace kernelscope::raytracer

// The simple path tracer: one thread a pixel, which follows its paths one after another through the binary hierarchy.
#include "kernels/raytracer/pass.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope::raytracer {
namespace {

struct TracePixel {
  Pass pass;

  KS_HOST_DEVICE void operator()(std::size_t job) const {
    pass.trace_pixel(pass.scene.bvh, static_cast<unsigned>(job));
  }
};

}  // namespace

void trace_simple(Device device, const Pass& pass) { for_each(device, "trace", pass.jobs(), TracePixel{pass}); }

}  // namespace kernelscope::raytracer

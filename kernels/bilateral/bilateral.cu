#include "kernels/bilateral/bilateral_math.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

/// The simple kernel: one thread per pixel, which reads its whole square window from global memory.
template <typename Pixel>
struct MeanAtPixel {
  FilterJob<Pixel> job;
  Falloff falloff;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = job.position(index);
    const Pixel own = job.in.at(x, y);
    Vec3f sum;
    float total = 0;
    for (int dy = -falloff.radius; dy <= falloff.radius; ++dy) {
      for (int dx = -falloff.radius; dx <= falloff.radius; ++dx) {
        const Pixel other = job.in.clamped(x + dx, y + dy);
        const auto distance = static_cast<float>(distance_between(own, other));
        const float weight = weight_of(other) * exp2f(falloff.nearness(dx, dy) + (distance * falloff.per_distance));
        sum += weight * color_of(other);
        total += weight;
      }
    }
    job.out.at(x, y) = weight_of(own) > 0 ? pixel_of(sum / total, own.a) : own;
  }
};

}  // namespace

void bilateral_filter(const FilterJob<Rgba8>& job, const Bilateral& bilateral) {
  const Falloff falloff(bilateral, job.white);
  if (job.kernel == Kernel::kSimple) {
    for_each(job.device, "bilateral", job.pixel_count(), MeanAtPixel<Rgba8>{job, falloff});
  } else if (!job.device.is_gpu()) {
    bilateral_on_cpu(job, falloff);
  } else if constexpr (kBuiltWithCuda) {
    bilateral_tuned(job, falloff);
  }
}

void bilateral_filter(const FilterJob<Rgba16>& job, const Bilateral& bilateral) {
  const Falloff falloff(bilateral, job.white);
  if (job.kernel == Kernel::kSimple || job.device.is_gpu()) {
    for_each(job.device, "bilateral", job.pixel_count(), MeanAtPixel<Rgba16>{job, falloff});
  } else {
    bilateral_on_cpu(job, falloff);
  }
}

}  // namespace kernelscope

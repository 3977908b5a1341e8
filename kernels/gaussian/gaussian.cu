#include <stdexcept>

#include "kernels/gaussian/recursion.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

/// The simple kernel: a thread walks one channel of a whole column or row, forwards and then back. That is too few
/// threads for a GPU.
struct FilterLine {
  const std::uint8_t* in;
  std::uint8_t* out;
  float* sums;  // the results of the forward pass, in the same layout as the bytes
  Recursion recursion;
  int length;
  std::size_t along;    // bytes from a sample to the next
  std::size_t between;  // and from a line to the next

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto channel = static_cast<int>(index % kChannels);
    const auto place = [&](int i) { return (index / kChannels * between) + (i * along) + channel; };
    Springs springs = recursion.at_rest(in[place(0)]);
    for (int i = 0; i < length; ++i) {
      const float sample = in[place(i)];
      sums[place(i)] = weighted(recursion.offset_of(channel) + (recursion.own * sample), recursion.behind, springs);
      recursion.kick(springs, sample);
    }
    springs = recursion.at_rest(in[place(length - 1)]);
    for (int i = length - 1; i >= 0; --i) {
      const float sample = in[place(i)];
      out[place(i)] = rounded_level(weighted(sums[place(i)], recursion.ahead, springs));
      recursion.kick(springs, sample);
    }
  }
};

void gaussian_simple(const FilterJob<Rgba8>& job, const Recursion& down, const Recursion& across,
                     Buffer<float>& scratch) {
  const auto [width, height] = job.in.size();
  const std::size_t row_bytes = sizeof(Rgba8) * row_stride<Rgba8>(width);
  scratch.grow_to(job.device, row_bytes * height);
  const auto* in = reinterpret_cast<const std::uint8_t*>(job.in.pixels);
  auto* out = reinterpret_cast<std::uint8_t*>(job.out.pixels);
  for_each(job.device, "gaussian columns", sizeof(Rgba8) * width,
           FilterLine{in, out, scratch.data(), down, height, row_bytes, sizeof(Rgba8)});
  for_each(job.device, "gaussian rows", sizeof(Rgba8) * height,
           FilterLine{out, out, scratch.data(), across, width, sizeof(Rgba8), row_bytes});
}

}  // namespace

void gaussian_blur(const FilterJob<Rgba8>& job, const Gaussian& gaussian, Buffer<float>& scratch) {
  if (job.rows() != job.in.height) throw std::invalid_argument("gaussian_blur takes a whole image, not a band");
  if constexpr (kBuiltWithCuda) {
    const bool is_tuned_on_gpu = job.kernel == Kernel::kTuned && job.device.is_gpu();
    if (is_tuned_on_gpu && gaussian.order == 0 && gaussian_banded(job, gaussian.sigma)) return;
  }
  const Recursion down(gaussian.sigma, 0, gaussian.stays_opaque);
  const Recursion across(gaussian.sigma, gaussian.order, gaussian.stays_opaque);
  if (job.kernel == Kernel::kSimple) {
    gaussian_simple(job, down, across, scratch);
  } else if (!job.device.is_gpu()) {
    gaussian_on_cpu(job, down, across);
  } else if constexpr (kBuiltWithCuda) {
    gaussian_tuned(job, down, across, scratch);
  }
}

}  // namespace kernelscope

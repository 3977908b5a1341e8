#include "app/demos/filters/npp.h"

#if KERNELSCOPE_NPP
#include <fmt/core.h>
#include <nppi_filtering_functions.h>
#include <nppi_statistics_functions.h>

#include <cmath>
#include <memory>

#include "kernels/runtime/cuda_check.h"

namespace kernelscope {
namespace {

/// NPP visits the whole square, so past this a run takes seconds.
constexpr int kLongestReach = 100;

/// NPP's context for the default stream. It is cached, because querying it takes longer than a filter does and a
/// benchmark uses only one GPU.
const NppStreamContext& context(Device device) {
  static const NppStreamContext context = [ordinal = device.info().ordinal] {
    cudaDeviceProp gpu{};
    KS_CUDA(cudaGetDeviceProperties(&gpu, ordinal));
    NppStreamContext made{};
    made.nCudaDeviceId = ordinal;
    made.nMultiProcessorCount = gpu.multiProcessorCount;
    made.nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor;
    made.nMaxThreadsPerBlock = gpu.maxThreadsPerBlock;
    made.nSharedMemPerBlock = gpu.sharedMemPerBlock;
    made.nCudaDevAttrComputeCapabilityMajor = gpu.major;
    made.nCudaDevAttrComputeCapabilityMinor = gpu.minor;
    return made;
  }();
  return context;
}

void check(NppStatus status) {
  if (status < NPP_SUCCESS)
    throw std::runtime_error(fmt::format("NPP failed with status {}", static_cast<int>(status)));
}

/// NPP's filters with a border all begin and end with the same arguments.
template <typename Pixel>
void call(auto filter, const FilterJob<Pixel>& job, auto... own) {
  const int step = row_stride<Pixel>(job.in.width) * static_cast<int>(sizeof(Pixel));
  const NppiSize size{job.in.width, job.in.height};
  check(filter(reinterpret_cast<const Npp8u*>(job.in.pixels), step, size, {0, 0},
               reinterpret_cast<Npp8u*>(job.out.pixels), step, size, own..., NPP_BORDER_REPLICATE,
               context(job.device)));
}

}  // namespace

Pass<Rgba8> npp_box(int radius) {
  if (radius > kLongestReach) return {};
  const NppiSize square{(2 * radius) + 1, (2 * radius) + 1};
  return [=](const FilterJob<Rgba8>& job) {
    call(nppiFilterBoxBorder_8u_C4R_Ctx, job, square, NppiPoint{radius, radius});
  };
}

Pass<Rgba8> npp_gaussian(double sigma) {
  const int reach = static_cast<int>(std::ceil(3 * sigma));
  if (reach > kLongestReach) return {};
  return [sigma, reach, on_gpu = std::make_shared<Buffer<float>>()](const FilterJob<Rgba8>& job) {
    if (on_gpu->size() == 0) {
      std::vector<float> taps;
      for (int offset = -reach; offset <= reach; ++offset)
        taps.push_back(static_cast<float>(std::exp(-std::pow(offset / sigma, 2) / 2) / (sigma * std::sqrt(2 * M_PI))));
      *on_gpu = {job.device, taps};
    }
    call(nppiFilterGaussAdvancedBorder_8u_C4R_Ctx, job, (2 * reach) + 1, on_gpu->data());
  };
}

Pass<Rgba8> npp_bilateral(const Bilateral& bilateral) {
  if (bilateral.radius == 0) return {};
  return [=](const FilterJob<Rgba8>& job) {
    call(nppiFilterBilateralGaussBorder_8u_C3R_Ctx, job, bilateral.radius, 1,
         static_cast<float>(std::pow(255 * bilateral.sigma_color, 2)),
         static_cast<float>(std::pow(bilateral.sigma_space, 2)));
  };
}

Pass<Grey8> npp_sobel() {
  return [](const FilterJob<Grey8>& job) { call(nppiFilterSobelHorizBorder_8u_C1R_Ctx, job); };
}

Pass<Grey8> npp_integral() {
  return [table = std::make_shared<Buffer<Npp32s>>()](const FilterJob<Grey8>& job) {
    const auto [width, height] = job.in.size();
    table->grow_to(job.device, padded_area<Npp32s>({width + 1, height + 1}));
    check(nppiIntegral_8u32s_C1R_Ctx(job.in.pixels, row_stride<Grey8>(width), table->data(),
                                     row_stride<Npp32s>(width + 1) * static_cast<int>(sizeof(Npp32s)), {width, height},
                                     0, context(job.device)));
  };
}

}  // namespace kernelscope
#else
namespace kernelscope {

Pass<Rgba8> npp_box(int /*radius*/) { return {}; }
Pass<Rgba8> npp_gaussian(double /*sigma*/) { return {}; }
Pass<Rgba8> npp_bilateral(const Bilateral& /*bilateral*/) { return {}; }
Pass<Grey8> npp_sobel() { return {}; }
Pass<Grey8> npp_integral() { return {}; }

}  // namespace kernelscope
#endif

#include "app/demos/filters/npp.h"

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <optional>

#include "app/os/toolkit.h"

#if KERNELSCOPE_CUDA
#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope {
namespace {

/// NPP visits the whole square, so past this a run takes seconds.
constexpr int kMaxNppRadius = 100;

// The build needs none of NPP's headers, so what is used of them is declared here. It is the same in CUDA 12 and 13.

struct NppiSize {
  int width;
  int height;
};

struct NppiPoint {
  int x;
  int y;
};

struct NppStreamContext {
  void* stream;
  int device;
  int multiprocessors;
  int threads_per_multiprocessor;
  int threads_per_block;
  std::size_t shared_bytes_per_block;
  int major;
  int minor;
  unsigned stream_flags;
  int reserved;
};

enum NppiBorderType : unsigned { kBorderReplicate = 2 };

/// An error is negative, and a warning positive.
using NppStatus = int;

/// The filters with a border all begin and end with the same arguments. A step is the length of a row in bytes.
template <typename... Own>
using BorderFilter = NppStatus(const std::uint8_t* in, int in_step, NppiSize in_size, NppiPoint in_offset,
                               std::uint8_t* out, int out_step, NppiSize out_size, Own..., NppiBorderType,
                               NppStreamContext);

struct Npp {
  BorderFilter<NppiSize /*square*/, NppiPoint /*anchor*/>* box;
  BorderFilter<int /*tap_count*/, const float* /*taps*/>* gaussian;
  BorderFilter<int /*radius*/, int /*stride*/, float /*color_variance*/, float /*space_variance*/>* bilateral;
  BorderFilter<>* sobel;
  NppStatus (*integral)(const std::uint8_t* in, int in_step, int* out, int out_step, NppiSize size, int added,
                        NppStreamContext);
};

template <typename Function>
void find_in(const SharedLibrary& library, const char* name, Function*& function) {
  function = library.find<Function>(name);
}

/// Null if the machine has no NPP.
const Npp* loaded_npp() {
  static const std::optional<Npp> loaded = []() -> std::optional<Npp> {
    try {
      load_toolkit_library("nppc");  // the other two need it, and the system may not search their folder
      const SharedLibrary& filters = load_toolkit_library("nppif");
      Npp npp{};
      find_in(filters, "nppiFilterBoxBorder_8u_C4R_Ctx", npp.box);
      find_in(filters, "nppiFilterGaussAdvancedBorder_8u_C4R_Ctx", npp.gaussian);
      find_in(filters, "nppiFilterBilateralGaussBorder_8u_C3R_Ctx", npp.bilateral);
      find_in(filters, "nppiFilterSobelHorizBorder_8u_C1R_Ctx", npp.sobel);
      find_in(load_toolkit_library("nppist"), "nppiIntegral_8u32s_C1R_Ctx", npp.integral);
      return npp;
    } catch (const Unavailable&) {
      return std::nullopt;
    }
  }();
  return loaded ? &*loaded : nullptr;
}

/// NPP's context for the default stream. It is cached, because querying it takes longer than a filter does and a
/// benchmark uses only one GPU.
const NppStreamContext& context(Device device) {
  static const NppStreamContext context = [ordinal = device.info().ordinal] {
    NppStreamContext made{};
    made.device = ordinal;
#if KERNELSCOPE_CUDA
    cudaDeviceProp gpu{};
    KS_CUDA(cudaGetDeviceProperties(&gpu, ordinal));
    made.multiprocessors = gpu.multiProcessorCount;
    made.threads_per_multiprocessor = gpu.maxThreadsPerMultiProcessor;
    made.threads_per_block = gpu.maxThreadsPerBlock;
    made.shared_bytes_per_block = gpu.sharedMemPerBlock;
    made.major = gpu.major;
    made.minor = gpu.minor;
#endif
    return made;
  }();
  return context;
}

void check(NppStatus status) {
  if (status < 0) throw std::runtime_error(fmt::format("NPP failed with status {}", status));
}

template <typename Pixel>
void call(auto filter, const FilterJob<Pixel>& job, auto... filter_arguments) {
  const int step = row_stride<Pixel>(job.in.width) * static_cast<int>(sizeof(Pixel));
  const NppiSize size{job.in.width, job.in.height};
  check(filter(reinterpret_cast<const std::uint8_t*>(job.in.pixels), step, size, {0, 0},
               reinterpret_cast<std::uint8_t*>(job.out.pixels), step, size, filter_arguments..., kBorderReplicate,
               context(job.device)));
}

}  // namespace

bool has_npp() { return loaded_npp() != nullptr; }

Pass<Rgba8> npp_box(int radius) {
  if (radius > kMaxNppRadius) return {};
  const NppiSize square{(2 * radius) + 1, (2 * radius) + 1};
  return [=](const FilterJob<Rgba8>& job) { call(loaded_npp()->box, job, square, NppiPoint{radius, radius}); };
}

Pass<Rgba8> npp_gaussian(double sigma) {
  const int reach = static_cast<int>(std::ceil(3 * sigma));
  if (reach > kMaxNppRadius) return {};
  return [sigma, reach, on_gpu = std::make_shared<Buffer<float>>()](const FilterJob<Rgba8>& job) {
    if (on_gpu->size() == 0) {
      std::vector<float> taps;
      for (int offset = -reach; offset <= reach; ++offset)
        taps.push_back(static_cast<float>(std::exp(-std::pow(offset / sigma, 2) / 2) / (sigma * std::sqrt(2 * M_PI))));
      *on_gpu = {job.device, taps};
    }
    call(loaded_npp()->gaussian, job, (2 * reach) + 1, on_gpu->data());
  };
}

Pass<Rgba8> npp_bilateral(const Bilateral& bilateral) {
  if (bilateral.radius == 0) return {};
  return [=](const FilterJob<Rgba8>& job) {
    call(loaded_npp()->bilateral, job, bilateral.radius, 1,
         static_cast<float>(std::pow(255 * bilateral.sigma_color, 2)),
         static_cast<float>(std::pow(bilateral.sigma_space, 2)));
  };
}

Pass<Grey8> npp_sobel() {
  return [](const FilterJob<Grey8>& job) { call(loaded_npp()->sobel, job); };
}

Pass<Grey8> npp_integral() {
  return [table = std::make_shared<Buffer<int>>()](const FilterJob<Grey8>& job) {
    const auto [width, height] = job.in.size();
    table->grow_to(job.device, padded_area<int>({width + 1, height + 1}));
    check(loaded_npp()->integral(job.in.pixels, row_stride<Grey8>(width), table->data(),
                                 row_stride<int>(width + 1) * static_cast<int>(sizeof(int)), {width, height}, 0,
                                 context(job.device)));
  };
}

}  // namespace kernelscope

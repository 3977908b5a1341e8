#pragma once

#include "app/core/workload.h"
#include "app/demos/filters/filter_spec.h"
#include "app/io/data.h"

namespace kernelscope {

/// What the baseline `copy` copies.
enum class CopyOf : std::uint8_t { kInput, kRgbaImage };

template <typename Pixel>
std::unique_ptr<Workload> filter_workload(const Frame& frame, const FilterSpec<Pixel>& spec, const Picture& picture,
                                          double noise, CopyOf copied = CopyOf::kInput);

inline constexpr Size kBenchmarkSize{4096, 4096};
/// The size at which filters are most used.
inline constexpr Size kFullHd{1920, 1080};

/// A benchmark case that filters the built-in picture, with the default amount of noise added.
template <typename Pixel>
Case filter_case(std::string name, const Frame& frame, const FilterSpec<Pixel>& spec, Size size,
                 CopyOf copied = CopyOf::kInput);

/// Like filter_case(), at kBenchmarkSize on a GPU. The CPU uses `side_on_cpu`, which is added to the name.
Case scaled_case(const std::string& name, const Frame& frame, const FilterSpec<Rgba8>& spec, int side_on_cpu = 1024);

}  // namespace kernelscope

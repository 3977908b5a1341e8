#pragma once

#include "app/core/workload.h"
#include "app/demos/filters/filter_spec.h"
#include "app/io/data.h"

namespace kernelscope {

template <typename Pixel>
std::unique_ptr<Workload> filter_workload(const Frame& frame, const FilterSpec<Pixel>& spec, const Picture& picture,
                                          double noise);

/// A benchmark case that filters the built-in picture, `side` pixels square, with the default amount of noise added.
template <typename Pixel>
Case filter_case(std::string name, const Frame& frame, const FilterSpec<Pixel>& spec, int side);

inline constexpr int kBenchmarkSide = 4096;

/// Like filter_case(), with a side of kBenchmarkSide on a GPU. The CPU uses `side_on_cpu`, which is added to the name.
Case scaled_case(const std::string& name, const Frame& frame, const FilterSpec<Rgba8>& spec, int side_on_cpu = 1024);

}  // namespace kernelscope

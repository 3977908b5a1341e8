#pragma once

#include "app/core/workload.h"
#include "app/demos/filters/filter_spec.h"
#include "app/io/data.h"

namespace kernelscope {

template <typename Pixel>
std::unique_ptr<Workload> filter_workload(const Frame& frame, const FilterSpec<Pixel>& spec, const Picture& picture,
                                          double noise);

/// On a square of the built-in picture with the usual noise.
template <typename Pixel>
Case filter_case(std::string name, const Frame& frame, const FilterSpec<Pixel>& spec, int side);

inline constexpr int kBenchmarkSide = 4096;

/// At kBenchmarkSide on a GPU. On the CPU it is smaller, and its name says so.
Case scaled_case(const std::string& name, const Frame& frame, const FilterSpec<Rgba8>& spec, int side_on_cpu = 1024);

}  // namespace kernelscope

// Stores, checks and benchmarks a summed-area table, whose entries have 32 bits or, if it is "wide", 64 bits.
#pragma once

#include <variant>

#include "app/core/workload.h"
#include "app/io/data.h"
#include "kernels/summed_area/summed_area.h"

namespace kernelscope {

class SumTable {
 public:
  /// Allocates the table, unless it already has this size and this width of entry.
  void reserve(Device device, Size size, bool is_wide);

  void sum(Kernel kernel, ImageView<const Grey8> image);
  void blur(const Focus& focus, ImageView<Grey8> out) const;

  /// Does the work of sum() and blur() for an image of 16-bit RGBA pixels. The table must be wide.
  void sum_and_blur(const FilterJob<Rgba16>& job, const Focus& focus);

  [[nodiscard]] std::uint64_t total() const;
  /// Copies the table to the host. The entries are returned in 32 bits unless `is_wide` is set.
  [[nodiscard]] WholeArray download(bool is_wide) const;
  /// Compares every entry of the table with the sums of the grey levels of `image`.
  void check(ReferenceImage image, Checks& checks) const;

 private:
  Device device_ = Device::cpu();
  std::variant<Image<std::uint32_t>, Image<std::uint64_t>> table_;
  Buffer<unsigned> scratch_;
  Buffer<std::uint64_t> general_scratch_;
};

std::unique_ptr<Workload> summing_workload(const Frame& frame, const Picture& picture, double noise, bool is_wide);

}  // namespace kernelscope

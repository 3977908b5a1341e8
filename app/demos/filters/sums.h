// A summed-area table of either width, as it is kept, written, checked and timed.
#pragma once

#include <variant>

#include "app/core/workload.h"
#include "app/io/data.h"
#include "kernels/summed_area/summed_area.h"

namespace kernelscope {

class SumTable {
 public:
  /// Keeps the table if it is already of that kind.
  void reserve(Device device, Size size, bool is_wide);

  void sum(Kernel kernel, ImageView<const Grey8> image);
  void blur(const Focus& focus, ImageView<Grey8> out) const;

  /// The general form of both. The table must be wide.
  void sum_and_blur(const FilterJob<Rgba16>& job, const Focus& focus);

  [[nodiscard]] std::uint64_t total() const;
  /// In 32 bits unless `is_wide`.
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

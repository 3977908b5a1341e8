// The two charts of a reduction: its tree, and the times of the kernel variants.
#pragma once

#include "app/paint/overlay.h"
#include "kernels/reduce/reduce.h"

namespace kernelscope::reduce {

/// `nodes` are a binary heap from index 1, on the host.
void draw_tree(Op op, Values nodes, const std::vector<bool>& is_done, chart::Rect rect, Overlay& overlay);

class VariantTimes {
 public:
  struct Entry {
    std::string_view name;
    double milliseconds;
  };

  VariantTimes() = default;
  /// Uses only as many of `values` as will keep a window responsive.
  VariantTimes(Device device, Op op, Values values);

  [[nodiscard]] bool is_complete() const { return entries_.size() == variants_.size(); }
  /// Times the next variant, and waits for it.
  void run_next();
  void draw(chart::Rect rect, Overlay& overlay) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  Op op_ = Op::kMax;
  Values values_;
  std::span<const Variant> variants_;
  std::vector<Entry> entries_;
  Buffer<std::byte> result_;
  Buffer<std::byte> scratch_;
};

}  // namespace kernelscope::reduce

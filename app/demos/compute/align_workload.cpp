#include "app/demos/compute/align_workload.h"

#include "app/demos/compute/align_checks.h"

namespace kernelscope::align {
namespace {

class WholeSweep final : public Workload {
 public:
  WholeSweep(Device device, std::vector<Base> a, std::vector<Base> b, const Scoring& scoring)
      : device_(device), a_(std::move(a)), b_(std::move(b)), scoring_(scoring) {}

  void run(Kernel kernel) override {
    std::unique_ptr<Aligner>& aligner = aligners_.at(static_cast<std::size_t>(kernel));
    if (!aligner) aligner = std::make_unique<Aligner>(device_, kernel, a_, b_, scoring_);
    aligner->restart();
    while (!aligner->sweep().is_done()) aligner->advance(kCellsInLaunch);
  }

  void verify(Kernel kernel, Checks& checks) override {
    run(kernel);
    Aligner& aligner = *aligners_.at(static_cast<std::size_t>(kernel));
    while (!aligner.is_done()) aligner.advance(kCellsInLaunch);
    check_alignment(aligner, a_, b_, checks);
    if (cells_of(a_, b_) <= kMaxCheckedCells || cells_of(a_, b_) > kMaxCellsCheckedOnce * speed()) return;
    const Kernel other = kernel == Kernel::kTuned ? Kernel::kSimple : Kernel::kTuned;
    run(other);
    checks.compare("the score and end of the other kernel",
                   compared(aligner.alignment().end, aligners_.at(static_cast<std::size_t>(other))->alignment().end),
                   0);
  }

  [[nodiscard]] Work work() const override { return {cells_of(a_, b_), "cells"}; }
  [[nodiscard]] Demand demand() const override {
    constexpr double kInstructionsInCell = 7;
    return {static_cast<double>(a_.size() + b_.size()), work().amount * kInstructionsInCell};
  }
  [[nodiscard]] bool has_simple_kernel() const override { return cells_of(a_, b_) <= kMaxCheckedCells * speed(); }

 private:
  static constexpr double kMaxCellsCheckedOnce = 4e9;

  /// Of the simple kernel, beside a CPU's.
  [[nodiscard]] double speed() const { return device_.is_gpu() ? 300 : 1; }

  Device device_;
  std::vector<Base> a_;
  std::vector<Base> b_;
  Scoring scoring_;
  std::array<std::unique_ptr<Aligner>, 2> aligners_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Device device, std::vector<Base> a, std::vector<Base> b,
                                        const Scoring& scoring) {
  return std::make_unique<WholeSweep>(device, std::move(a), std::move(b), scoring);
}

}  // namespace kernelscope::align

#include "app/core/workload.h"

namespace kernelscope {
namespace {

class SpecifiedWorkload final : public Workload {
 public:
  explicit SpecifiedWorkload(WorkloadSpec spec) : spec_(std::move(spec)) {}

  void run(Kernel kernel) override { spec_.run(kernel); }
  void verify(Kernel kernel, Checks& checks) override {
    if (spec_.poison) spec_.poison();
    spec_.run(kernel);
    spec_.check(kernel, checks);
  }
  void rewind() override {
    if (spec_.rewind) spec_.rewind();
  }

  [[nodiscard]] Work work() const override { return spec_.work; }
  [[nodiscard]] Demand demand() const override { return spec_.demand ? spec_.demand() : Demand(); }
  std::vector<Baseline> baselines() override { return spec_.baselines ? spec_.baselines() : std::vector<Baseline>(); }
  [[nodiscard]] bool has_simple_kernel() const override { return spec_.has_simple_kernel; }

 private:
  WorkloadSpec spec_;
};

}  // namespace

std::unique_ptr<Workload> workload_of(WorkloadSpec spec) {
  return std::make_unique<SpecifiedWorkload>(std::move(spec));
}

}  // namespace kernelscope

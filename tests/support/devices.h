// For tests that run on the CPU and, where there is one, on a GPU.
#pragma once

#include <gtest/gtest.h>

#include "app/core/runner.h"
#include "app/demos/demo_table.h"

#define SKIP_WITHOUT_GPU() \
  if (cuda_inventory().gpus.empty()) GTEST_SKIP() << "needs a GPU: " << cuda_inventory().why_none

#define ON_EACH_DEVICE(suite)                                                  \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Where::kCpu, Where::kGpu), \
                           [](const auto& test) { return test.param == Where::kGpu ? "Gpu" : "Cpu"; })

namespace kernelscope {

enum class Where : std::uint8_t { kCpu, kGpu };

class OnEachDevice : public testing::TestWithParam<Where> {
 protected:
  void SetUp() override {
    if (GetParam() == Where::kCpu) return;
    SKIP_WITHOUT_GPU();
  }

  static Device device() { return GetParam() == Where::kGpu ? Device::fastest() : Device::cpu(); }

  /// With no GL.
  static std::unique_ptr<Runner> start(const kernelscope::Setup& setup) {
    return std::make_unique<Runner>(find_demo(setup.demo), std::make_unique<DeviceStorage>(device()), setup,
                                    Sizes::kSameEverywhere);
  }
};

/// Whether the last step agrees with the reference.
inline testing::AssertionResult is_verified(Runner& runner, Checks::Coverage coverage = Checks::Coverage::kSample) {
  Checks checks(coverage);
  runner.verify(checks);
  if (checks.all_passed()) return testing::AssertionSuccess();
  testing::AssertionResult failure = testing::AssertionFailure();
  for (const Check& check : checks.results()) failure << check.text() << "\n";
  return failure << checks.results().size() << " checks";
}

}  // namespace kernelscope

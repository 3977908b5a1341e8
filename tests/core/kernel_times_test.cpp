#include "kernels/runtime/trace.h"
#include "tests/support/devices.h"

namespace kernelscope {
namespace {

using KernelTimes = OnEachDevice;

TEST_P(KernelTimes, AddUpByNameAndCountNothingTwice) {
  const LaunchLog log(device());
  for (const char* name : {"b", "a", "b"}) {
    const NamedLaunch outer(name);
    const NamedLaunch inner("inner");
  }
  const std::vector<KernelTime> totals = log.totals();
  ASSERT_EQ(totals.size(), 2);
  EXPECT_EQ(totals[0].name, "b");
  EXPECT_EQ(totals[0].launches, 2);
  EXPECT_EQ(totals[1].launches, 1);
}

TEST_P(KernelTimes, AreListedForEveryDemoAndEitherKernel) {
  for (const DemoInfo& demo : all_demos()) {
    for (const Kernel kernel : {Kernel::kTuned, Kernel::kSimple}) {
      Runner runner(demo, std::make_unique<DeviceStorage>(device()), {}, Sizes::kToSuitDevice);
      if (runner.has_source()) continue;  // it has a list of its own
      runner.set_kernel(kernel);
      runner.pace();
      runner.time_kernels();
      runner.step({64, 48}, 0);
      const Readouts readouts = runner.report(1);
      ASSERT_FALSE(readouts.empty());
      const auto* time = std::get_if<std::string>(&readouts.back().value);
      EXPECT_TRUE(time != nullptr && time->ends_with(" ms")) << demo.name;
    }
  }
}

ON_EACH_DEVICE(KernelTimes);

}  // namespace
}  // namespace kernelscope

// Turing has the least shared memory and the fewest resident threads, so what fits it fits every later card.
#include <gmock/gmock.h>

#include "app/live/compiler.h"
#include "kernels/runtime/portable.h"

namespace kernelscope {
namespace {

TEST(ExamplesOnTuring, AssembleWithNoWarning) {
  if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
  constexpr int kTuring = 75;
  for (std::size_t i = 0; i < live::example_names().size(); ++i) {
    SCOPED_TRACE(live::example_names()[i]);
    const live::Binary binary = live::compile_with_nvrtc(kTuring, live::example_source(i), {});
    EXPECT_EQ(binary.warnings, "");
    EXPECT_FALSE(binary.kernels.empty());
  }
}

}  // namespace
}  // namespace kernelscope

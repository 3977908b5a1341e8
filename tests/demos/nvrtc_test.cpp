// Compiling a live file with NVRTC.
#include <gmock/gmock.h>

#include "app/live/compiler.h"
#include "app/os/file.h"
#include "kernels/runtime/portable.h"
#include "tests/support/files.h"
#include "tests/support/live_files.h"

namespace kernelscope {
namespace {

class Nvrtc : public InEmptyFolder {
 protected:
  void SetUp() override {
    if (!kBuiltWithCuda) GTEST_SKIP() << "this build has no CUDA";
  }
};

TEST_F(Nvrtc, PrecompiledHeadersChangeNeitherTheCodeNorTheLines) {
  const live::Source source{
      at("my.cu"), "// a comment\n#include <cuda_fp16.h>\n#include <mine.h>\n" + one_kernel("out[i] = __half(VALUE);")};
  EXPECT_EQ(live::Source({at("my.cu"), "#define A\n#include <cuda_fp16.h>"}).opening_includes(), "");
  for (const std::string value : {"1", "2"}) {
    write_file(at("mine.h"), "#define VALUE " + value + "\n");
    EXPECT_EQ(live::compile_with_nvrtc(90, source, {}, folder()).warnings, "");
    const auto values_in = [](const live::Binary& binary) {
      return binary.ptx.substr(binary.ptx.find(".entry _Z4work"), 700);
    };
    EXPECT_EQ(values_in(live::compile_with_nvrtc(90, source, {}, folder())),
              values_in(live::compile_with_nvrtc(90, source, {})));
  }
}

TEST_F(Nvrtc, NoByteEndsTheFileEarly) {
  const std::string source = "// L'Ha\xFF-les-Roses, in Latin-1\n" + std::string(kLevel);
  EXPECT_EQ(live::compile_with_nvrtc(90, {"my.cu", source}, {}).kernels.size(), 1);
  EXPECT_THROW(live::compile_with_nvrtc(90, {"my.cu", "\xFF junk"}, {}), live::CompileError);
}

TEST_F(Nvrtc, LinesMayEndInABareCarriageReturn) {
  write_file(at("my.cu"), "// A comment\r__device__ float3 shade(float2, Frame) { return {}; }\r");
  EXPECT_EQ(live::compile_with_nvrtc(90, live::read_source(at("my.cu")), {}).kernels.size(), 1);
}

TEST_F(Nvrtc, EveryMemberOfAnArgumentIsProbed) {
  const std::string source = kPaddedArguments + std::string(R"(
using M = kernelscope::live::Marker;
static_assert(kernelscope::live::TakesMarkers<Job, M, M, M, M, M, M, M, M, M, M, M, M, M>);
static_assert(!kernelscope::live::TakesMarkers<Job, M, M, M, M, M, M, M, M, M, M, M, M, M, M>);)");
  EXPECT_EQ(live::compile_with_nvrtc(90, {"my.cu", source}, {}).kernels.size(), 1);
}

TEST_F(Nvrtc, TheToolkitsHeadersCompileAndSpillsAreCounted) {
  const std::string source = R"(#include <cmath>
#include <cstdint>
#include <cuda_fp16.h>
#include <cooperative_groups.h>
#include <cuda/std/complex>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include "mine.h"
__global__ void __launch_bounds__(1024, 2) tight(volatile float* data) {
  float held[64];
  for (int i = 0; i < 64; ++i) held[i] = data[i];
  for (int i = 0; i < 64; ++i) data[i] = twice(held[63 - i]);
}
__device__ void plan(Gpu& gpu, Frame) { gpu.launch<tight>(1, 1)(gpu.state<float>("data", 64)); })";
  const std::filesystem::path odd = at(R"(a "b" \c)");
  std::filesystem::create_directory(odd);
  write_file(odd / "my.cu", source);
  write_file(odd / "mine.h", "\xEF\xBB\xBF#include \"deeper.h\"\r\n");
  write_file(odd / "deeper.h", "__device__ float twice(float x) { return 2 * x; }");
  const live::Binary binary = live::compile_with_nvrtc(90, {odd / "my.cu", source}, {.fast_math = true});
  ASSERT_EQ(binary.kernels.size(), 1);
  EXPECT_GT(binary.kernels[0].spill_bytes, 100);
  EXPECT_THAT([] { live::compile_with_nvrtc(90, {"/a (1)/my.cu", "\nint x = oops;"}, {}); },
              testing::ThrowsMessage<live::CompileError>(testing::StartsWith("/a (1)/my.cu:2: error")));
}

}  // namespace
}  // namespace kernelscope

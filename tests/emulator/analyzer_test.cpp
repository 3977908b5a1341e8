// Which blocks of a launch are checked.
#include "emulator/analysis/analyzer.h"

#include <gtest/gtest.h>

#include <thread>

namespace kernelscope::emulator {
namespace {

constexpr unsigned kGridBlocks = 1000;

/// Each block waits until word 0 is not 0, and then adds one to a word of its own.
class Blocks : public testing::Test {
 protected:
  [[nodiscard]] Launch launch() const {
    const auto parameters = std::as_bytes(std::span(&array, 1));
    return {.grid = {kGridBlocks, 1, 1}, .parameters = {parameters.begin(), parameters.end()}};
  }
  [[nodiscard]] std::span<unsigned> words() const {
    return {reinterpret_cast<unsigned*>(machine.memory.resolve(array, 4, "a copy")), kGridBlocks + 1};
  }

  Machine machine{{.timeout_seconds = 3}};
  Word array = machine.memory.allocate(Region::Kind::kDevice, Word{4} * (kGridBlocks + 1));
  Program program{machine, {ptx::parse(R"(.version 8.0
.target sm_89
.address_size 64
.entry k(.param .u64 words) {
.reg .b32 %v; .reg .b64 %a; .reg .pred %p;
ld.param.u64 %a, [words];
again: ld.global.u32 %v, [%a]; setp.eq.u32 %p, %v, 0; @%p bra again;
mov.u32 %v, %ctaid.x; mad.wide.u32 %a, %v, 4, %a;
ld.global.u32 %v, [%a+4]; add.u32 %v, %v, 1; st.global.u32 [%a+4], %v;
ret; })")}};
  Analyzer analyzer{machine};
};

TEST_F(Blocks, ThatComeLateRunOnceButUnchecked) {
  const std::jthread host([&word = words()[0]] {
    std::this_thread::sleep_for(std::chrono::milliseconds(1200));
    std::atomic_ref{word} = 1;
  });
  analyzer.run(program.kernel("k"), launch());
  const Results results = analyzer.take_results();
  EXPECT_GT(results.checked_share(), 0);
  EXPECT_LT(results.checked_share(), 1);
  EXPECT_EQ(std::ranges::count(words(), 1), kGridBlocks + 1);
}

TEST_F(Blocks, OfASampleIncludeBothEndsAndLeaveNoTraceWhenChosen) {
  words()[0] = 1;
  Launch sampled = launch();
  EXPECT_FALSE(analyzer.sample_of(program.kernel("k"), sampled, 1'000'000)) << "all of them fit";
  sampled.includes = analyzer.sample_of(program.kernel("k"), sampled, 1000);
  EXPECT_EQ(std::ranges::count(words(), 0), kGridBlocks);
  analyzer.run(program.kernel("k"), sampled);
  const KernelProfile profile = analyzer.take_results().kernels.at(0);
  EXPECT_EQ(std::ranges::count(words().subspan(1), 1), profile.checked_blocks);
  EXPECT_LE(profile.counters().warp_instructions, 1000);
  EXPECT_EQ(words()[1] + words()[kGridBlocks], 2);
}

}  // namespace
}  // namespace kernelscope::emulator

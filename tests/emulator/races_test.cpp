// Random kernels, judged by the checks and by comparing every access with every other.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "emulator/analysis/analyzer.h"
#include "emulator/analysis/vector_clock.h"

namespace kernelscope::emulator {
namespace {

constexpr unsigned kBlocks = 3;
constexpr unsigned kThreads = 64;
constexpr unsigned kElements = 256;

struct Step {
  enum Kind : std::uint8_t { kRead, kWrite, kAtomic, kBlockBarrier, kWarpBarrier, kHalfWarpBarrier };

  Kind kind;
  bool is_shared;
  unsigned bytes;
  unsigned flip;    // of the thread's index
  unsigned stride;  // between blocks
  unsigned every;   // so many threads, one takes part

  [[nodiscard]] unsigned offset(unsigned block, unsigned thread) const {
    return ((thread ^ flip) + (block * stride)) % kElements * bytes;
  }
};

std::vector<Step> random_steps(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<unsigned> choices) {
    return std::data(choices)[random() % choices.size()];
  };
  std::vector<Step> steps(2 + (random() % 6));
  const bool is_shared = random() % 2 == 0;
  for (Step& step : steps) {
    const auto kind = static_cast<Step::Kind>(pick({0, 0, 0, 1, 1, 2, 3, 4, 5}));
    step = {kind,
            is_shared,
            kind == Step::kAtomic ? 4 : pick({4, 4, 4, 4, 4, 2}),
            pick({0, 0, 0, 1, 16, 32}),
            pick({64, 64, 64, 64, 64, 0}),
            pick({1, 1, 2, 64})};
  }
  return steps;
}

std::string ptx_of(const std::vector<Step>& steps) {
  std::string text = R"(.version 8.0
.target sm_89
.address_size 64
.entry k(.param .u64 array) {
.shared .align 4 .b8 tile[1024];
.reg .b32 %t, %b, %v, %x, %half; .reg .b64 %global, %shared, %a; .reg .pred %p;
ld.param.u64 %global, [array]; cvta.shared.u64 %shared, tile; mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x;
and.b32 %x, %t, 16; shl.b32 %half, 0xFFFF, %x;
)";
  for (int number = 1; const Step& step : steps) {
    if (step.kind > Step::kAtomic) {
      text += std::array{"bar.sync 0;\n", "bar.warp.sync -1;\n", "bar.warp.sync %half;\n"}.at(step.kind -
                                                                                              Step::kBlockBarrier);
      continue;
    }
    // Each half of each value is different, so that no two writes agree.
    text += fmt::format(
        "xor.b32 %x, %t, {}; mad.lo.u32 %x, %b, {}, %x; rem.u32 %x, %x, {}; mad.wide.u32 %a, %x, {}, %{};\n"
        "mad.lo.u32 %v, %b, 64, %t; add.u32 %v, %v, {}; mul.lo.u32 %v, %v, 0x10001; rem.u32 %x, %t, {}; setp.eq.u32 "
        "%p, %x, 0;\n",
        step.flip, step.stride, kElements, step.bytes, step.is_shared ? "shared" : "global", 256 * number++,
        step.every);
    const std::string plain = step.kind == Step::kRead ? fmt::format("@%p ld.u{} %v, [%a];\n", 8 * step.bytes)
                                                       : fmt::format("@%p st.u{} [%a], %v;\n", 8 * step.bytes);
    text += step.kind == Step::kAtomic ? "@%p red.add.u32 [%a], %v;\n" : plain;
  }
  return text + "ret; }\n";
}

bool races(const std::vector<Step>& steps, std::size_t first, std::size_t second) {
  const Step& a = steps[first];
  const Step& b = steps[second];
  if (std::max(a.kind, b.kind) > Step::kAtomic || (a.kind == b.kind && a.kind != Step::kWrite)) return false;
  unsigned together = 1;  // how many neighbouring threads have met between the two
  for (std::size_t i = first; i < second; ++i) {
    if (steps[i].kind > Step::kAtomic)
      together = std::max(together, std::array{kThreads, 32U, 16U}.at(steps[i].kind - Step::kBlockBarrier));
  }
  for (unsigned one = 0; one < kBlocks * kThreads; one += a.every) {
    for (unsigned other = 0; other < kBlocks * kThreads; other += b.every) {
      if (one / together == other / together || (a.is_shared && one / kThreads != other / kThreads)) continue;
      const unsigned here = a.offset(one / kThreads, one % kThreads);
      const unsigned there = b.offset(other / kThreads, other % kThreads);
      if (here < there + b.bytes && there < here + a.bytes) return true;
    }
  }
  return false;
}

TEST(Races, AreFoundInJustThoseRandomKernelsThatHaveOne) {
  std::mt19937 random(17);
  Machine machine;
  const Word array = machine.memory.allocate(Region::Kind::kDevice, Word{4} * kElements);
  const auto parameters = std::as_bytes(std::span(&array, 1));
  std::array<int, 2> verdicts{};
  for (int round = 0; round < 1500; ++round) {
    const std::vector<Step> steps = random_steps(random);
    bool has_race = false;
    for (std::size_t second = 0; second < steps.size(); ++second) {
      for (std::size_t first = 0; first <= second; ++first) has_race = has_race || races(steps, first, second);
    }
    Program program(machine, {ptx::parse(ptx_of(steps))});
    Analyzer analyzer(machine);
    analyzer.run(program.kernel("k"), {{kBlocks, 1, 1}, {kThreads, 1, 1}, 0, {parameters.begin(), parameters.end()}});
    ASSERT_EQ(!analyzer.take_results().findings.empty(), has_race) << ptx_of(steps);
    ++verdicts.at(has_race ? 1 : 0);
  }
  EXPECT_GT(std::ranges::min(verdicts), 400) << "both kinds have to be common";
}

TEST(VectorClocks, JoinAsMapsDo) {
  std::mt19937_64 random(3);
  std::vector<std::pair<VectorClock, std::map<Word, Word>>> clocks(1);
  for (int round = 0; round < 400; ++round) {
    auto [clock, times] = clocks[random() % clocks.size()];
    const auto& [other, other_times] = clocks[random() % clocks.size()];
    const Word key = (random() % 8) << (random() % 4 * 13);
    const Word time = 1 + (random() % 100);
    clock.join({key, time});
    clock.join(other);
    times[key] = std::max(times[key], time);
    for (const auto& [each, its_time] : other_times) times[each] = std::max(times[each], its_time);
    for (const auto& [each, its_time] : times) ASSERT_EQ(clock.time_of(each), its_time);
    ASSERT_EQ(clock.time_of(key + 8), 0);
    clocks.emplace_back(clock, times);
  }
}

}  // namespace
}  // namespace kernelscope::emulator

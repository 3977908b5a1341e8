// The emulator itself, on small pieces of PTX.
#include <gmock/gmock.h>

#include <thread>

#include "emulator/program.h"

namespace kernelscope::emulator {
namespace {

using testing::Each;
using testing::HasSubstr;

class Ptx : public testing::Test {
 protected:
  static constexpr std::size_t kCount = 64;

  /// The body has the array's address in %out and that of the thread's own word in %own. Returns the array.
  std::vector<std::uint32_t> run_body(const std::string& body, unsigned blocks = 1,
                                      const Settings& settings = {.timeout_seconds = 20}) {
    Machine machine(settings);
    machine.print = [&](std::string_view text) { printed += text; };
    Program program(machine, {ptx::parse(R"(.version 8.0 .target sm_89 .address_size 64 .file 1 "my.cu"
.extern .func vprintf(.param .b64 format, .param .b64 arguments);
.global .b8 format[4] = {37, 100, 32};
.entry k(.param .u64 array) { .reg .b64 %out, %own, %d<4>; .reg .b32 %lane, %block, %r<8>; .reg .pred %p<4>; .reg .f32 %f<2>;
.loc 1 7 0
ld.param.u64 %out, [array]; mov.u32 %lane, %tid.x; mov.u32 %block, %ctaid.x; mad.wide.u32 %own, %lane, 4, %out;)" +
                                         body + "}")});
    std::vector<std::uint32_t> words(kCount);
    machine.memory.register_host(std::as_writable_bytes(std::span(words)));
    const void* const array = words.data();
    const std::array<const void*, 1> arguments{static_cast<const void*>(&array)};
    const Kernel& kernel = program.kernel("k");
    run(machine, kernel,
        {.grid = {blocks, 1, 1},
         .block = {threads, 1, 1},
         .parameters = pack_parameters(kernel, arguments.data()),
         .cancel = &cancel});
    return words;
  }

  Finding finding_of(const std::string& body, unsigned blocks = 1, const Settings& settings = {}) {
    try {
      run_body(body, blocks, settings);
    } catch (const Fault& fault) {
      return fault.finding;
    }
    throw std::logic_error("no fault in " + body);
  }

  unsigned threads = 32;
  std::string printed;
  std::atomic<bool> cancel = false;
};

TEST_F(Ptx, LanesMeetAfterABranchWhoseOtherSideComesLaterInTheText) {
  const auto masks = run_body(R"(setp.lt.u32 %p0, %lane, 5; @%p0 bra rare;
join: activemask.b32 %r0; st.u32 [%own], %r0; ret;
rare: activemask.b32 %r0; st.u32 [%own+128], %r0; bra join;)");
  EXPECT_THAT(std::span(masks).first(32), Each(kAllLanes));
  EXPECT_EQ(masks[32], 0x1F);
}

TEST_F(Ptx, LanesThatContinueALoopWaitForTheRestOfTheRound) {
  const auto masks = run_body(R"(mov.u32 %r1, 0; mov.u32 %r2, -1;
top: activemask.b32 %r0; and.b32 %r2, %r2, %r0; add.u32 %r1, %r1, 1; setp.gt.u32 %p1, %r1, 9; @%p1 bra done;
setp.lt.u32 %p0, %lane, %r1; @%p0 bra top; add.u32 %r3, %r3, 1; bra top;
done: st.u32 [%own], %r2;)");
  EXPECT_THAT(std::span(masks).first(32), Each(kAllLanes));
}

TEST_F(Ptx, ARegisterKeepsItsValueRoundALoopWhileOthersComeAndGo) {
  // %r4 is read before it is written in the text, so its value crosses the jump back.
  EXPECT_EQ(run_body(R"(mov.u32 %r1, 0;
top: add.u32 %r5, %r1, 100; setp.eq.u32 %p0, %r5, 100; @%p0 bra first; st.u32 [%own], %r4;
first: add.u32 %r4, %r1, 40; add.u32 %r6, %r1, 1; mov.u32 %r1, %r6; setp.lt.u32 %p1, %r6, 3; @%p1 bra top;)")[0],
            41);
}

TEST_F(Ptx, LanesMeetAfterAVolatileLoopOfAnyLength) {
  for (int trips = 36; trips < 130; ++trips) {
    const auto masks = run_body("shr.u32 %r1, %lane, 3; add.u32 %r1, %r1, " + std::to_string(trips) + R"(;
top: ld.volatile.u32 %r0, [%own]; sub.u32 %r1, %r1, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra top; activemask.b32 %r0; st.u32 [%own], %r0;)");
    EXPECT_THAT(std::span(masks).first(32), Each(kAllLanes)) << trips;
  }
}

TEST_F(Ptx, EveryWayOfWaitingLetsTheLastBlockRun) {
  for (const std::string look :
       {"ld.global.cg.u32 %r0, [%out];", "ld.u32 %r0, [%out]; nanosleep.u32 9;", "ld.u32 %r0, [%out]; membar.cta;"}) {
    EXPECT_EQ(run_body("setp.eq.u32 %p0, %block, 7; @%p0 st.u32 [%out], 1; spin: " + look +
                           "setp.eq.u32 %p1, %r0, 0; @%p1 bra spin; red.add.u32 [%out+4], 1;",
                       8)[1],
              256);
  }
}

TEST_F(Ptx, WarpsKeepInStepAroundSharedMemoryAsOnAGpu) {
  threads = 64;
  EXPECT_EQ(
      run_body(R"(.shared .b32 tile[64]; mov.u32 %r0, tile; mad.lo.u32 %r0, %lane, 4, %r0; st.shared.u32 [%r0], %lane;
ld.shared.u32 %r1, [tile+252]; st.u32 [%own], %r1;)")[0],
      63);
}

TEST_F(Ptx, FloatAtomicsAndTicketsRepeatOnAnyNumberOfCores) {
  const std::string body = R"(mad.lo.u32 %r0, %block, 7919, %lane; rem.u32 %r1, %r0, 97; cvt.rn.f32.u32 %f0, %r0;
busy: sqrt.rn.f32 %f0, %f0; add.f32 %f0, %f0, 1.7; sub.s32 %r1, %r1, 1; setp.gt.s32 %p0, %r1, 0; @%p0 bra busy;
red.global.add.f32 [%out], %f0; atom.global.add.u32 %r2, [%out+4], 1; mul.lo.u32 %r2, %r2, %r0; red.global.xor.b32 [%out+8], %r2;
red.global.add.u32 [%out+4], 1;)";
  const auto on_one = run_body(body, 3000, {.threads = 1});
  EXPECT_EQ(on_one[1], 192000);
  for (const int cores : {2, 3, 8}) EXPECT_EQ(run_body(body, 3000, {.threads = cores}), on_one);
  EXPECT_EQ(run_body(body, 3000, {.checks = false, .threads = 4})[1], 192000);
}

TEST_F(Ptx, ABlockMayWaitForALaterOneOnlyIfTheCardHoldsBoth) {
  const std::string wait_for_all =
      R"(setp.ne.u32 %p0, %lane, 0; @%p0 ret; red.add.u32 [%out], 1; mov.u32 %r1, %nctaid.x;
spin: ld.volatile.u32 %r0, [%out]; setp.lt.u32 %p1, %r0, %r1; @%p1 bra spin; red.add.u32 [%out+4], 1;)";
  const unsigned resident = 24 * 24;
  for (const bool checks : {true, false}) {
    EXPECT_EQ(run_body(wait_for_all, resident, {.checks = checks, .threads = 3})[1], resident);
    EXPECT_EQ(finding_of(wait_for_all, 2 * resident, {.checks = checks, .timeout_seconds = 0.2}).kind,
              Finding::Kind::kEndless);
  }
}

TEST_F(Ptx, TheFaultIsThatOfTheFirstBlockAndItsFirstThread) {
  const std::string body = "setp.lt.u32 %p0, %block, 70; @%p0 ret; ld.global.u32 %r0, [%own+180];";
  for (int trial = 0; trial < 20; ++trial) {
    EXPECT_EQ(finding_of(body, 500, {.threads = 4}).text(),
              "my.cu:7: out-of-bounds: a read at index 64 of an allocation, which has 64 elements of 4 bytes\n"
              "  in k, block (70, 0, 0), thread (19, 0, 0)");
  }
}

TEST_F(Ptx, EveryPatternOfAddressesIsChecked) {
  for (const std::string address :
       {"add.u64 %d0, %own, 132;", "add.u64 %d0, %own, -4;", "add.u64 %d0, %out, 256;",
        "mad.wide.u32 %d0, %lane, 9, %out;",
        "setp.eq.u32 %p0, %lane, 30; mov.u64 %d0, %own; @%p0 add.u64 %d0, %d0, 0x100000000;",
        "setp.eq.u32 %p0, %lane, 30; mov.u64 %d0, %own; @%p0 add.u64 %d0, %d0, 2;",
        "shr.u32 %r0, %lane, 4; mad.wide.u32 %d0, %r0, 256, %out;",
        "shr.u32 %r0, %lane, 4; mad.wide.u32 %d0, %r0, 2, %own;"}) {
    for (const char* access : {"ld.u32 %r0, [%d0];", "st.u32 [%d0], 1;", "red.add.u32 [%d0], 1;"})
      EXPECT_EQ(finding_of(address + access).line, 7);
  }
  EXPECT_THAT(finding_of(".local .b32 mine[4]; st.local.u32 [mine+16], 1;").message, HasSubstr("local memory"));
  EXPECT_THAT(finding_of("ld.param.u64 %d0, [array+8];").message, HasSubstr("parameters"));
}

TEST_F(Ptx, BlocksPrintInTheirOrder) {
  run_body(R"(.local .b32 value; st.local.u32 [value], %block; cvta.local.u64 %d0, value; setp.eq.u32 %p0, %lane, 0;
@%p0 call vprintf, (format, %d0);)",
           12, {.threads = 4});
  EXPECT_EQ(printed, "0 1 2 3 4 5 6 7 8 9 10 11 ");
}

TEST_F(Ptx, WhatIsUnknownIsRefusedByNameOnceAThreadReachesIt) {
  for (const std::string opcode : {"wgmma.fence.sync", "add.strange.u32", "add.f32.f16", "add.f32x2", "min.u32"}) {
    const std::string instruction = opcode + (opcode == "min.u32" ? " %r0, %r1, %r2, %r3;" : " %r0, %r1, %r2;");
    EXPECT_THAT([&] { run_body(instruction); },
                testing::ThrowsMessage<Unsupported>("my.cu:7: the emulator lacks the instruction " + opcode));
    EXPECT_EQ(run_body("setp.eq.u32 %p0, %lane, 99; st.u32 [%out], 5; @%p0 " + instruction)[0], 5);
  }
}

TEST_F(Ptx, AnotherThreadCanCancelAnEndlessKernel) {
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    cancel = true;
  });
  EXPECT_THROW(run_body("again: bra again;", 100), Cancelled);
}

TEST(Memory, TheHeapJoinsWhatIsFreedAndRefusesWhatDoesNotFit) {
  Machine machine;
  ASSERT_TRUE(machine.heap.resize(96));
  const std::array pieces{machine.heap.allocate(30), machine.heap.allocate(32), machine.heap.allocate(17)};
  EXPECT_THAT(pieces, Each(testing::Ne(0)));
  EXPECT_EQ(machine.heap.allocate(1), 0);
  for (const int piece : {0, 2, 1}) EXPECT_TRUE(machine.heap.release(pieces.at(piece)));
  EXPECT_FALSE(machine.heap.release(pieces[0]));
  EXPECT_THROW(static_cast<void>(machine.memory.resolve(pieces[0], 1, "a read")), Fault);
  EXPECT_NE(machine.heap.allocate(96), 0);
}

}  // namespace
}  // namespace kernelscope::emulator

#include "app/core/pacer.h"

#include <gmock/gmock.h>

#include <chrono>
#include <thread>

namespace kernelscope {
namespace {

using testing::ElementsAre;

/// Work that does exactly what it is asked, but at least one unit, and remembers each request.
struct PacedWork {
  double left = 1e12;
  std::chrono::duration<double, std::milli> time_of_unit{};
  std::vector<double> requests{};

  [[nodiscard]] AdvanceWork advance() {
    requests.clear();
    return [this](double amount) {
      requests.push_back(amount);
      const double done = std::clamp(amount, 1.0, left);
      left -= done;
      std::this_thread::sleep_for(done * time_of_unit);
      return WorkPiece{done, left == 0};
    };
  }
  double run(Pacer& pacer, WorkPriority priority = WorkPriority::kNormal) {
    return pacer.run(Device::cpu(), advance(), priority);
  }
};

Pacer pacer_that_fits(double amount) {
  Pacer pacer;
  PacedWork().run(pacer);
  pacer.record_step(Pacer::kStepMs / amount);
  return pacer;
}

TEST(Pacer, StartsWithTheSmallestPieceAndThenFillsTheStep) {
  Pacer pacer;
  PacedWork work;
  EXPECT_EQ(work.run(pacer), 1);
  pacer.record_step(Pacer::kStepMs / 64);
  EXPECT_EQ(work.run(pacer), 64);
  EXPECT_THAT(work.requests, ElementsAre(64));
  pacer.record_step(2 * Pacer::kStepMs);
  pacer.record_step(1000);  // of a step with no work, which says nothing about its speed
  EXPECT_EQ(work.run(pacer), 32);
}

TEST(Pacer, AChangeThatSlowsTheWorkCostsOnlyASmallPiece) {
  Pacer pacer = pacer_that_fits(1024);
  pacer.expect_new_speed();
  PacedWork work{.time_of_unit = std::chrono::milliseconds(5)};
  EXPECT_EQ(work.run(pacer), 4);
}

TEST(Pacer, AChangeThatKeepsTheSpeedStarvesNothing) {
  Pacer pacer = pacer_that_fits(1024);
  pacer.expect_new_speed();
  PacedWork work{.left = 1024};
  EXPECT_EQ(work.run(pacer), 1024);
  EXPECT_EQ(work.requests.front(), 4);
}

TEST(Pacer, AStepWithNoWorkLeavesTheSpeedInDoubt) {
  Pacer pacer = pacer_that_fits(1024);
  pacer.expect_new_speed();
  pacer.run(Device::cpu(), [](double) { return WorkPiece{0, true}; }, WorkPriority::kNormal);
  PacedWork work{.left = 8};
  work.run(pacer);
  EXPECT_EQ(work.requests.front(), 4);
}

TEST(Pacer, StopsByTheClockWhenPiecesTurnSlow) {
  Pacer pacer = pacer_that_fits(1000);
  const AdvanceWork one_slow_unit = [](double) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return WorkPiece{1};
  };
  EXPECT_LE(pacer.run(Device::cpu(), one_slow_unit, WorkPriority::kNormal), 3);
}

TEST(Pacer, OptionalWorkThatLagsIsDoneOnlyNowAndThen) {
  for (const auto& [milliseconds, priority, expected] : {std::tuple{10.0, WorkPriority::kOptional, 240},
                                                         {100.0, WorkPriority::kNormal, 240},
                                                         {100.0, WorkPriority::kOptional, 2}}) {
    Pacer pacer;
    int steps_with_work = 0;
    for (int step = 0; step < 240; ++step) {
      steps_with_work += PacedWork{.left = 1}.run(pacer, priority) > 0;
      pacer.record_step(milliseconds);
    }
    EXPECT_EQ(steps_with_work, expected);
  }
}

TEST(Pacer, WithoutAWindowWorkRunsToItsEnd) {
  int pieces = 0;
  EXPECT_EQ(Frame().run_in_pieces([&](double amount) { return WorkPiece{std::min(amount, 7.0), ++pieces == 3}; }), 21);
}

}  // namespace
}  // namespace kernelscope

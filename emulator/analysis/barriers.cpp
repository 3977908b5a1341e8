#include "emulator/analysis/barriers.h"

#include <algorithm>

namespace kernelscope::emulator {
namespace {

constexpr const char* kBarrierRemedy =
    "every thread of the block has to reach the same __syncthreads(): move it out of the branch, and give a loop "
    "around it the same count for all";
constexpr const char* kMaskRemedy =
    "move it out of the branch, or name only the lanes that come, with a mask from __ballot_sync before the branch";

/// The member mask of a warp-level operation: the lanes that `lane` expects to take part. It is in Op::r[1].
Mask member_mask_of(const Warp& warp, const Op& op, int lane) { return warp.lanes<Mask>(op.r[1])[lane]; }

}  // namespace

void Barriers::start_block() {
  std::ranges::fill(reconverged_, 0);
  first_ = {};
}

Mask Barriers::skipped(const Op& op, int warp) const {
  const int number = facts_->instructions[op.instruction].reconverges_at;
  return number < 0 ? 0 : reconverged_[(number * block_->warps().size()) + warp];
}

void Barriers::report_absent(const Warp& warp, const Op& op, Mask lanes, Mask absent) {
  log_->add(Finding::Kind::kBarrier, warp, op.instruction, -1, lanes, [&](Finding& finding) {
    finding.message =
        "the mask of this warp operation names lane " + std::to_string(std::countr_zero(absent)) +
        (std::has_single_bit(absent) ? ", which does"
                                     : " and " + std::to_string(std::popcount(absent) - 1) + " more, which do") +
        " not reach it";
    finding.remedy = kMaskRemedy;
  });
}

void Barriers::synchronize(const Warp& warp, const Op& op, Mask lanes, Mask present) {
  Mask named = 0;
  Mask unnamed = 0;
  for_lanes(lanes, [&](int lane) {
    const Mask own = member_mask_of(warp, op, lane);
    named |= own;
    unnamed |= own != 0 ? ~own & (Mask{1} << lane) : 0;  // the forms from before Volta have no mask
  });
  if (const Mask absent = named & ~present & skipped(op, warp.index())) report_absent(warp, op, lanes, absent);
  if (unnamed == 0) return;
  log_->add(Finding::Kind::kBarrier, warp, op.instruction, -2, unnamed, [](Finding& finding) {
    finding.message = "this lane takes part in a warp operation whose mask leaves it out";
    finding.remedy = "each lane that calls it needs its own bit in the mask; 0xffffffff names all 32";
  });
}

void Barriers::arrive(const Warp& warp, const Op& op, Mask lanes, unsigned barrier) {
  // Only __syncthreads() is checked, which is barrier 0 with no thread count. Threads may rightly arrive at the other
  // barriers from different places.
  if (barrier != 0 || warp.lanes<Mask>(op.r[2])[std::countr_zero(lanes)] != 0) return;
  if (first_.op == nullptr) first_ = {&warp, &op, lanes};
  if (first_.op == &op) return;
  log_->add(Finding::Kind::kBarrier, *first_.warp, first_.op->instruction, op.instruction, first_.lanes,
            [&](Finding& finding) {
              Finding elsewhere;
              warp.set_location(elsewhere, op, std::countr_zero(lanes));
              finding.message = "this thread waits at one __syncthreads(), while others of its block wait at another";
              finding.other = {"thread " + text_of(elsewhere.thread) + " waits here", elsewhere.file, elsewhere.line};
              finding.remedy = kBarrierRemedy;
            });
}

void Barriers::open(unsigned barrier) {
  if (barrier != 0 || first_.op == nullptr) return;
  const Arrival first = std::exchange(first_, {});
  int count = 0;
  Word thread = 0;
  for (const Warp& warp : block_->warps()) {
    const Mask lanes = skipped(*first.op, warp.index());
    if (count == 0) thread = (warp.index() * kWarpSize) + std::countr_zero(lanes);
    count += lanes != 0 ? std::popcount(lanes) : 0;
  }
  if (count == 0) return;
  log_->add(Finding::Kind::kBarrier, *first.warp, first.op->instruction, -1, first.lanes, [&](Finding& finding) {
    const Dim3 size = block_->grid().launch.block;
    finding.message = std::to_string(count) + " of the block's " + std::to_string(volume_of(size)) +
                      " threads skip this __syncthreads() and carry on; the first is thread " +
                      text_of(position_in(size, thread));
    finding.remedy = kBarrierRemedy;
  });
}

void Barriers::deadlock() {
  for (const Warp& warp : block_->warps()) {
    warp.for_each_warp_sync([&](const Op& op, Mask lanes) {
      const Mask absent = member_mask_of(warp, op, std::countr_zero(lanes)) & warp.live_lanes() & ~lanes;
      if (absent != 0) report_absent(warp, op, lanes, absent);
    });
  }
}

}  // namespace kernelscope::emulator

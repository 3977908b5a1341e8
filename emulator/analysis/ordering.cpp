#include "emulator/analysis/ordering.h"

namespace kernelscope::emulator {
namespace {

// A vector clock's key stands for one thread of a block, for one of its warps, or for all of it.
constexpr Word thread_key(Word block, Word thread) { return (block << 11U) + thread; }
constexpr Word warp_key(Word block, Word warp) { return thread_key(block, kMaxBlockThreads + warp); }
constexpr Word block_key(Word block) { return warp_key(block, kMaxBlockThreads / kWarpSize); }

}  // namespace

Ordering::Ordering(const Block& block, bool keeps_vector_clocks)
    : block_(&block), warps_(block.warps().size()), threads_(keeps_vector_clocks ? warps_.size() * kWarpSize : 0) {}

void Ordering::ThreadClocks::join(const ThreadClocks& other) {
  acquired.join(other.acquired);
  fenced_for_block.join(other.fenced_for_block);
  fenced_for_device.join(other.fenced_for_device);
}

void Ordering::start_block() {
  now_ = last_barrier_ = 0;
  for (std::size_t index = 0; index < warps_.size(); ++index) {
    WarpTimes& warp = warps_[index];
    for_lanes(std::exchange(warp.has_clocks, 0), [&](int lane) { threads_[(index * kWarpSize) + lane] = {}; });
    warp.all_lanes = 0;
    warp.pairs.clear();
  }
  common_ = {};
  barriers_.fill({});
}

bool Ordering::has_acquired(const Stamp& earlier, unsigned thread) const {
  for (const VectorClock* clock : {&common_.acquired, &threads_[thread].acquired}) {
    for (const Word key : {block_key(earlier.block), warp_key(earlier.block, earlier.thread / kWarpSize),
                           thread_key(earlier.block, earlier.thread)}) {
      if (earlier.time < clock->time_of(key)) return true;
    }
  }
  return false;
}

Ordering::ThreadClocks Ordering::joined_clocks(int warp, Mask lanes) const {
  ThreadClocks all;
  for_lanes(lanes & warps_[warp].has_clocks, [&](int lane) { all.join(threads_[(warp * kWarpSize) + lane]); });
  return all;
}

void Ordering::give_clocks(int warp, Mask lanes, const ThreadClocks& clocks) {
  for_lanes(lanes, [&](int lane) { threads_[(warp * kWarpSize) + lane].join(clocks); });
  warps_[warp].has_clocks |= lanes;
}

void Ordering::synchronize(const Warp& warp, Mask lanes) {
  WarpTimes& times = warps_[warp.index()];
  if ((lanes & times.has_clocks) != 0) {
    const ThreadClocks all = joined_clocks(warp.index(), lanes);
    for_lanes(lanes, [&](int lane) { threads_[(warp.index() * kWarpSize) + lane] = all; });
    times.has_clocks |= lanes;
  }
  ++now_;
  if ((warp.live_lanes() & ~lanes) == 0) {
    times.all_lanes = now_;
    times.pairs.clear();
    return;
  }
  times.pairs.resize(kWarpSize);
  Lanes<std::uint32_t> all{};
  for_lanes(lanes, [&](int lane) {
    for (int other = 0; other < kWarpSize; ++other) all[other] = std::max(all[other], times.pairs[lane][other]);
  });
  for_lanes(lanes, [&](int lane) { all[lane] = static_cast<std::uint32_t>(now_); });
  for_lanes(lanes, [&](int lane) { times.pairs[lane] = all; });
}

VectorClock Ordering::past_of(const Warp& warp, Mask lanes) {
  const WarpTimes& times = warps_[warp.index()];
  const Word block = block_->number();
  const bool is_whole = (warp.live_lanes() & ~lanes) == 0;
  ++now_;
  VectorClock past(warp_key(block, warp.index()), is_whole ? now_ : times.all_lanes);
  past.join({block_key(block), last_barrier_});
  for (int other = 0; other < kWarpSize && !is_whole; ++other) {
    Word time = ((lanes >> other) & 1U) != 0 ? now_ : 0;
    for_lanes(times.pairs.empty() ? 0 : lanes, [&](int lane) { time = std::max(time, times.known(lane, other)); });
    if (time > times.all_lanes) past.join({thread_key(block, (warp.index() * kWarpSize) + other), time});
  }
  past.join(joined_clocks(warp.index(), lanes).acquired);
  past.join(common_.acquired);
  return past;
}

void Ordering::arrive(const Warp& warp, unsigned barrier, bool waits) {
  BarrierState& state = barriers_[barrier];
  state.arrived |= Mask{1} << warp.index();
  if (waits) {
    state.waiting |= Mask{1} << warp.index();
    return;
  }
  // This warp does not wait (bar.arrive), so its clocks have to be captured now, before it makes more accesses.
  state.clocks.join(joined_clocks(warp.index(), kAllLanes));
  state.clocks.acquired.join(past_of(warp, kAllLanes));
}

bool Ordering::open(unsigned barrier) {
  BarrierState state = std::exchange(barriers_[barrier], {});
  bool is_whole = true;
  for (const Warp& warp : block_->warps())
    is_whole = is_whole && (warp.live_lanes() == 0 || ((state.waiting >> warp.index()) & 1U) != 0);
  if (is_whole) last_barrier_ = ++now_;
  if (threads_.empty()) return is_whole;
  for_lanes(state.waiting, [&](int warp) {
    state.clocks.join(joined_clocks(warp, kAllLanes));
    if (!is_whole) state.clocks.acquired.join(past_of(block_->warps()[warp], kAllLanes));
    for_lanes(std::exchange(warps_[warp].has_clocks, 0), [&](int lane) { threads_[(warp * kWarpSize) + lane] = {}; });
  });
  if (is_whole) {
    common_.join(state.clocks);
  } else {
    for_lanes(state.waiting, [&](int warp) { give_clocks(warp, kAllLanes, state.clocks); });
  }
  return is_whole;
}

void Ordering::fence(const Warp& warp, Mask lanes, bool has_block_scope) {
  const VectorClock past = past_of(warp, lanes);
  for_lanes(lanes, [&](int lane) {
    ThreadClocks& clocks = threads_[(warp.index() * kWarpSize) + lane];
    (has_block_scope ? clocks.fenced_for_block : clocks.fenced_for_device).join(past);
  });
  warps_[warp.index()].has_clocks |= lanes;
}

void Ordering::release(unsigned thread, Flag& flag) const {
  if (std::exchange(flag.block, block_->number()) != block_->number()) flag.for_block = {};
  for (const ThreadClocks* clocks : {&common_, &threads_[thread]}) {
    flag.for_device.join(clocks->fenced_for_device);
    flag.for_block.join(clocks->fenced_for_block);
  }
}

void Ordering::acquire(unsigned thread, const Flag& flag) {
  threads_[thread].acquired.join(flag.for_device);
  if (flag.block == block_->number()) threads_[thread].acquired.join(flag.for_block);
  warps_[thread / kWarpSize].has_clocks |= Mask{1} << (thread % kWarpSize);
}

}  // namespace kernelscope::emulator

// How lanes wait: for each other at a shuffle or a vote, and for the whole block at a barrier.
#include <algorithm>

#include "emulator/machine/block.h"

namespace kernelscope::emulator {
namespace {

// Indices into Op::r: two for a warp-level operation, and three for a barrier.
constexpr std::size_t kMemberMask = 1;
constexpr std::size_t kOffered = 2;
constexpr std::size_t kBarrierNumber = 1;
constexpr std::size_t kBarrierThreads = 2;
constexpr std::size_t kBarrierPredicate = 3;

/// Whether lanes waiting at `a` and at `b` can complete together. They may meet at two different shuffles of the same
/// kind, as in the two branches of an `if`. A matrix operation has to be the very same instruction.
bool is_same_kind(const Op& a, const Op& b) {
  return a.detail->exchange == nullptr ? &a == &b : a.detail->exchange == b.detail->exchange && a.bytes == b.bytes;
}

void finish(Warp& warp, const Op& op, Mask lanes, Mask present, const std::byte* values) {
  if (Observer* observer = warp.block().observer()) observer->synchronize(warp, op, lanes, present);
  op.detail->exchange != nullptr ? op.detail->exchange(warp, op, lanes, present, values)
                                 : op.detail->action(warp, lanes);
}

/// The `waiting` lanes that can go on: every lane in their member mask is waiting too, and has the same mask.
Mask complete_groups(Mask waiting, const Lanes<Mask>& members) {
  Mask complete = 0;
  for_lanes(waiting, [&](int lane) {
    bool is_complete = (members[lane] & ~waiting) == 0;
    for_lanes(members[lane] & waiting,
              [&](int other) { is_complete = is_complete && members[other] == members[lane]; });
    if (is_complete) complete |= Mask{1} << lane;
  });
  return complete;
}

}  // namespace

const Op* Warp::synchronize(const Op& op, Mask lanes) {
  Mask wanted = 0;
  if (lanes != live_) for_lanes(lanes, [&](int lane) { wanted |= this->lanes<Mask>(op.r[kMemberMask])[lane]; });
  if ((wanted & live_ & ~lanes) == 0) {
    finish(*this, op, lanes, lanes, bytes_of(op.r[kOffered]));
    return &op + 1;
  }
  split(op, {&op, lanes, depth_, Path::State::kAtWarpSync});
  finish_warp_syncs();
  return next_path();
}

void Warp::finish_warp_syncs() {
  for (std::size_t i = 0; i < paths_.size();) {
    const bool has_changed = paths_[i].state == Path::State::kAtWarpSync && finish_warp_sync(*paths_[i].op);
    i = has_changed ? 0 : i + 1;
  }
}

bool Warp::finish_warp_sync(const Op& kind) {
  const auto is_in_it = [&](const Path& path) {
    return path.state == Path::State::kAtWarpSync && is_same_kind(*path.op, kind);
  };
  Mask waiting = 0;
  Lanes<Mask> members{};
  alignas(64) std::array<std::byte, sizeof(Lanes<Word>)> values{};
  for (const Path& path : paths_) {
    if (!is_in_it(path)) continue;
    waiting |= path.lanes;
    for_lanes(path.lanes, [&](int lane) {
      const std::size_t offset = static_cast<std::size_t>(lane) * kind.bytes;
      members[lane] = lanes<Mask>(path.op->r[kMemberMask])[lane] & live_;
      std::memcpy(values.data() + offset, bytes_of(path.op->r[kOffered]) + offset, kind.bytes);
    });
  }
  const Mask present = complete_groups(waiting, members);
  if (present == 0) return false;
  for (Path path : std::exchange(paths_, {})) {
    if (const Mask going = is_in_it(path) ? path.lanes & present : 0; going != 0) {
      finish(*this, *path.op, going, present, values.data());
      add_path({path.op + 1, going, path.depth});
      path.lanes &= ~going;
    }
    add_path(path);
  }
  return true;
}

void Warp::for_each_warp_sync(const std::function<void(const Op&, Mask)>& use) const {
  for (const Path& path : paths_) {
    if (path.state == Path::State::kAtWarpSync) use(*path.op, path.lanes);
  }
}

const Op* Warp::wait_at_barrier(const Op& op, Mask lanes) {
  split(op, {&op, lanes, depth_, Path::State::kAtBarrier});
  // The warp pauses even if it was the last to arrive, so that warps always leave a barrier in their order.
  const bool has_other_work = can_run();
  arrive_if_whole();
  return has_other_work ? next_path() : nullptr;
}

/// The hardware counts whole warps at a barrier, so a warp arrives only when all its lanes that have not exited are
/// there.
void Warp::arrive_if_whole() {
  const auto operand = [&](const Path& path, std::size_t which) {
    return lanes<std::uint32_t>(path.op->r[which])[std::countr_zero(path.lanes)];
  };
  const Path first = paths_.front();
  unsigned true_count = 0;
  for (const Path& path : paths_) {
    if (path.state != Path::State::kAtBarrier || operand(path, kBarrierNumber) != operand(first, kBarrierNumber))
      return;
    true_count += std::popcount(path.lanes & predicate(path.op->r[kBarrierPredicate]));
  }
  const unsigned number = operand(first, kBarrierNumber);
  for (Path& path : paths_) {
    path.state = Path::State::kArrivedAtBarrier;
    if (Observer* observer = block_->observer()) observer->arrive(*this, *path.op, path.lanes, number);
  }
  const unsigned expected = operand(first, kBarrierThreads);
  if (static_cast<BarrierKind>(first.op->value) == BarrierKind::kArrive) pass_barrier(number, 0, 0);
  block_->arrive(number, expected, true_count, std::popcount(live_));
}

void Warp::pass_barrier(unsigned number, unsigned true_count, unsigned thread_count) {
  if (paths_.empty() || paths_[0].state != Path::State::kArrivedAtBarrier ||
      lanes<std::uint32_t>(paths_[0].op->r[kBarrierNumber])[std::countr_zero(paths_[0].lanes)] != number)
    return;
  for (Path& path : paths_) {
    const Reg result = path.op->r[0];
    switch (static_cast<BarrierKind>(path.op->value)) {
      case BarrierKind::kCount:
        for_lanes(path.lanes, [&](int lane) { lanes<std::uint32_t>(result)[lane] = true_count; });
        break;
      case BarrierKind::kAll: set_predicate(result, path.lanes, true_count == thread_count ? kAllLanes : 0); break;
      case BarrierKind::kAny: set_predicate(result, path.lanes, true_count > 0 ? kAllLanes : 0); break;
      default: break;
    }
    path = {path.op + 1, path.lanes, path.depth};
  }
}

}  // namespace kernelscope::emulator

// A warp's main loop, and its choice of the path to run. A warp runs for a time slice, which is counted in loop
// iterations, and then lets the block's other warps run.
#include "emulator/machine/warp.h"

#include <algorithm>
#include <tuple>

#include "emulator/machine/block.h"

namespace kernelscope::emulator {
namespace {

constexpr int kMaxLoopsInSlice = 256;
/// The time slice in a loop that may be a spin-wait. A warp's lanes need up to 32 tries to update one address by
/// compare-and-swap, and this is more so that such a loop is not interrupted.
constexpr int kMaxPollsInSlice = 40;
/// A loop that looks like a spin-wait may simply be a long loop, and the lanes that have left it should then wait to
/// reconverge with the rest. So they run ahead only after this many time slices.
constexpr int kMinSlicesBeforeSplitting = 8;

}  // namespace

Warp::Warp(Block& block, Grid& grid, int index)
    : index_(index),
      block_(&block),
      grid_(&grid),
      registers_(align_up(grid.kernel.register_bytes, sizeof(CacheLine)) / sizeof(CacheLine)) {
  // No operation has a constant as its result, so nothing is written through the second pointer.
  register_bases_ = {reinterpret_cast<std::byte*>(registers_.data()),
                     reinterpret_cast<std::byte*>(const_cast<CacheLine*>(grid.kernel.constants.data()))};
  predicate(kAlways) = kAllLanes;
  reserve_stack(grid.kernel.functions[0].frame_bytes);
  stack_tops_.fill(static_cast<std::uint32_t>(grid.kernel.functions[0].frame_bytes));
}

void Warp::start() {
  const Kernel& kernel = grid_->kernel;
  live_ = static_cast<Mask>(low_bits(static_cast<int>(volume_of(grid_->launch.block)) - (index_ * kWarpSize)));
  paths_.assign(1, {kernel.ops.data(), live_, 0});
  loops_left_ = kMaxLoopsInSlice;
  polls_left_ = kMaxPollsInSlice;
  slices_polled_apart_ = 0;
  yields_ = 0;
  std::ranges::fill(stacks_, std::byte{0});  // as with shared memory, so that runs are deterministic
  if (call_stacks_.empty()) return;
  stack_tops_.fill(static_cast<std::uint32_t>(kernel.functions[0].frame_bytes));
  lanes<Word>(kFramePointer).fill(0);
  for (CallStack& stack : call_stacks_) {
    stack.calls.clear();
    stack.saved.clear();
  }
}

bool Warp::can_run() const {
  return std::ranges::any_of(paths_, [](const Path& path) { return path.state == Path::State::kReady; });
}

template <bool IsObserved>
inline void Warp::run_from(const Op*& op) {
  Observer* const observer = block_->observer();
  while (op != nullptr) {
    if (op == reconvergence_point_) [[unlikely]] {
      add_path({op, active_, depth_});
      op = next_path();
      continue;
    }
    const Mask lanes =
        active_ &
        (*reinterpret_cast<const Mask*>(register_bases_[0] + static_cast<std::uint32_t>(op->guard)) ^ op->guard_flip);
    if (IsObserved && op->instruction >= 0) observer->execute(*this, *op, active_, lanes);
    op = lanes != 0 ? op->run(*this, *op, lanes) : op + 1;
  }
}

Pause Warp::run() {
  pause_ = Pause::kWaiting;
  const Op* op = next_path();
  try {
    block_->observer() != nullptr ? run_from<true>(op) : run_from<false>(op);
  } catch (Fault& fault) {
    set_location(fault.finding, *op, fault.lane);
    throw;
  } catch (const Unsupported& error) {
    const ptx::SourceLine source = grid_->kernel.source_of(*op);
    const std::string place =
        source.file.empty() ? grid_->kernel.name : source.file + ":" + std::to_string(source.line);
    throw Unsupported(place + ": " + error.what());
  }
  return pause_;
}

void Warp::set_location(Finding& finding, const Op& op, int lane) const {
  const Kernel& kernel = grid_->kernel;
  ptx::SourceLine source = kernel.source_of(op);
  for (std::size_t depth = call_stacks_.empty() ? 0 : call_stacks_[lane].calls.size(); source.is_library && depth > 0;)
    source = kernel.source_of(*call_stacks_[lane].calls[--depth]);
  finding.kernel = kernel.name;
  finding.file = source.file;
  finding.line = source.line;
  finding.block = block_->position();
  finding.thread = position_in(grid_->launch.block, (index_ * kWarpSize) + lane);
}

void Warp::set_location(Fault& fault) const {
  // Of paths that can run, the one that is furthest behind holds up the others.
  const Path& path = *std::ranges::min_element(
      paths_, {}, [](const Path& each) { return std::tuple(each.state, -each.depth, each.op); });
  fault.lane = std::countr_zero(path.lanes);
  set_location(fault.finding, *path.op, fault.lane);
}

void Warp::add_path(const Path& path) {
  if (path.lanes == 0) return;
  for (Path& other : paths_) {
    if (other.op != path.op || other.depth != path.depth || other.state != path.state) continue;
    other.lanes |= path.lanes;
    other.yielded_at = std::min(other.yielded_at, path.yielded_at);
    return;
  }
  paths_.push_back(path);
}

void Warp::split(const Op& op, const Path& path) {
  add_path(path);
  add_path({&op + 1, active_ & ~path.lanes, depth_});
}

const Op* Warp::next_path() {
  const auto first = std::ranges::min_element(
      paths_, {}, [](const Path& path) { return std::tuple(path.state, path.yielded_at, -path.depth, path.op); });
  if (first == paths_.end() || first->state != Path::State::kReady) return nullptr;
  const Op* op = first->op;
  active_ = first->lanes;
  depth_ = first->depth;
  *first = paths_.back();
  paths_.pop_back();

  reconvergence_point_ = nullptr;
  if (paths_.empty()) slices_polled_apart_ = 0;
  for (const Path& path : paths_) {
    const bool is_ahead = path.state == Path::State::kReady && path.depth == depth_ && path.op > op;
    if (is_ahead && (reconvergence_point_ == nullptr || path.op < reconvergence_point_) && path.yielded_at == 0)
      reconvergence_point_ = path.op;
  }
  return op;
}

const Op* Warp::diverge(const Op& op, Mask lanes, const Op* target) {
  split(op, {target, lanes, depth_});
  return next_path();
}

const Op* Warp::yield(const Op& op, Mask lanes, const Op* target) {
  // The lanes that keep polling may be waiting for others of this warp, so those run first from now on.
  const bool steps_back =
      op.polls && !paths_.empty() && (yields_ > 0 || ++slices_polled_apart_ >= kMinSlicesBeforeSplitting);
  // A lane that has left the loop may hold a lock. If the warp paused now, all other warps would spend their time
  // slices waiting for that lock.
  const auto is_held_up = [](const Path& path) { return path.state == Path::State::kReady && path.yielded_at == 0; };
  const bool keeps_running = op.polls && std::ranges::any_of(paths_, is_held_up) && --loops_left_ > 0;
  split(op, {.op = target, .lanes = lanes, .depth = depth_, .yielded_at = steps_back ? ++yields_ : 0});
  if (op.polls) polls_left_ = kMaxPollsInSlice;
  if (keeps_running) return next_path();
  loops_left_ = kMaxLoopsInSlice;
  pause_ = op.polls ? Pause::kPolling : Pause::kLooping;
  return nullptr;
}

const Op* Warp::pause_after_call() {
  loops_left_ = kMaxLoopsInSlice;
  pause_ = Pause::kLooping;
  return nullptr;
}

const Op* Warp::let_others_catch_up(const Op& op) {
  add_path({&op + 1, active_, depth_});
  return nullptr;
}

const Op* Warp::wait_for_turn(const Op& op) {
  add_path({&op, active_, depth_});
  pause_ = Pause::kNeedsTurn;
  return nullptr;
}

const Op* Warp::exit(const Op& op, Mask lanes) {
  add_path({&op + 1, active_ & ~lanes, depth_});
  live_ &= ~lanes;
  if (live_ == 0) {
    block_->warp_has_ended();
    return nullptr;
  }
  // Nobody waits for a thread that has ended.
  finish_warp_syncs();
  arrive_if_whole();
  return next_path();
}

}  // namespace kernelscope::emulator

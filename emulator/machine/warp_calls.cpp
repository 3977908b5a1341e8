// Calls and returns. Arguments and results are copied between the two functions' frames in local memory.
#include <algorithm>

#include "emulator/machine/warp.h"

namespace kernelscope::emulator {
namespace {

constexpr Word kStackAlignment = 16;

/// How large one thread's stack may grow: the size that the program has asked for, plus what its frames need without
/// recursion, plus a margin. In an endless recursion all of a block's threads grow together, so the margin is a fixed
/// amount divided among them.
Word stack_limit(const Grid& grid) {
  constexpr Word kBytesForBlock = Word{16} << 20U;
  const Word asked = grid.machine.stack_bytes + grid.kernel.all_frames_bytes;
  return std::min<Word>(asked + (kBytesForBlock / volume_of(grid.launch.block)), kMaxStackBytes);
}

template <typename T>
T pop(std::vector<T>& stack) {
  const T top = stack.back();
  stack.pop_back();
  return top;
}

void copy_slots(std::byte* to, std::span<const Slot> to_slots, const std::byte* from,
                std::span<const Slot> from_slots) {
  for (std::size_t i = 0; i < std::min(to_slots.size(), from_slots.size()); ++i)
    std::memcpy(to + to_slots[i].offset, from + from_slots[i].offset, std::min(to_slots[i].bytes, from_slots[i].bytes));
}

}  // namespace

void Warp::reserve_stack(Word bytes) {
  if (bytes <= stack_stride_) return;
  const Word stride = align_up(std::max(bytes, 2 * stack_stride_), kStackAlignment);
  std::vector<std::byte> larger(stride * kWarpSize);
  for (int lane = 0; lane < kWarpSize; ++lane) std::copy_n(stack(lane), stack_stride_, larger.data() + (stride * lane));
  stacks_ = std::move(larger);
  stack_stride_ = stride;
}

void Warp::enter(const Op& op, int lane, const DecodedFunction& callee) {
  std::vector<Word>& calls = call_stacks_[lane].saved;
  Word& frame_pointer = lanes<Word>(kFramePointer)[lane];
  const Word new_frame = align_up(stack_tops_[lane], callee.frame_alignment);
  if (new_frame + callee.frame_bytes + (calls.size() * sizeof(std::uint32_t)) > stack_limit(*grid_)) {
    Fault fault(Finding::Kind::kOutOfBounds, describe_stack_overflow(depth_), lane);
    fault.finding.remedy =
        "check that the recursion ends, or ask for more with cudaDeviceSetLimit and cudaLimitStackSize";
    throw Fault(fault);
  }
  if (op.detail->arguments.size() != callee.parameters.size())
    throw Fault(Finding::Kind::kInvalidPointer, "a call through a pointer to a function of another type", lane);
  reserve_stack(new_frame + callee.frame_bytes);
  copy_slots(stack(lane) + new_frame, callee.parameters, frame(lane), op.detail->arguments);
  for (const Value& saved : callee.saved_registers) calls.push_back(read(saved, lane));
  calls.insert(calls.end(), {frame_pointer, stack_tops_[lane]});
  call_stacks_[lane].calls.push_back(&op);
  frame_pointer = new_frame;
  stack_tops_[lane] = static_cast<std::uint32_t>(new_frame + callee.frame_bytes);
}

const Op* Warp::call(const Op& op, Mask lanes, const Lanes<const DecodedFunction*>& callees) {
  call_stacks_.resize(kWarpSize);
  for_lanes(lanes, [&](int lane) {
    enter(op, lane, *callees[lane]);
    add_path({&grid_->kernel.ops[callees[lane]->entry], Mask{1} << lane, depth_ + 1});
  });
  add_path({&op + 1, active_ & ~lanes, depth_});
  // Recursion can run for ever without a loop.
  return --loops_left_ > 0 ? next_path() : pause_after_call();
}

const Op* Warp::leave(const Op& op, Mask lanes, const DecodedFunction& function) {
  for_lanes(lanes, [&](int lane) {
    std::vector<Word>& calls = call_stacks_[lane].saved;
    const Op& call = *pop(call_stacks_[lane].calls);
    const std::byte* own_frame = frame(lane);
    stack_tops_[lane] = static_cast<std::uint32_t>(pop(calls));
    this->lanes<Word>(kFramePointer)[lane] = pop(calls);
    copy_slots(frame(lane), call.detail->results, own_frame, function.results);
    for (std::size_t i = function.saved_registers.size(); i-- > 0;)
      write(function.saved_registers[i], lane, pop(calls));
    add_path({&call + 1, Mask{1} << lane, depth_ - 1});
  });
  add_path({&op + 1, active_ & ~lanes, depth_});
  return next_path();
}

}  // namespace kernelscope::emulator

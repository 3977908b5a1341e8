#include "emulator/machine/child_launches.h"

#include <algorithm>
#include <utility>

namespace kernelscope::emulator {

using enum Finding::Kind;

Word ChildLaunches::prepare(Machine& machine, ChildLaunch child, int lane) {
  constexpr std::size_t kMaxPending = std::size_t{1} << 18U;
  if (child.kernel == nullptr) throw Fault(kInvalidPointer, "a launch through a pointer to no kernel", lane);
  if (const std::optional<std::string> why = why_refused(machine.card, *child.kernel, child.launch))
    throw Fault(kBadLaunch, "its launch of " + child.kernel->name + " is refused: " + *why, lane);
  const std::scoped_lock lock(mutex_);
  const Word buffer = submitted_.size() < kMaxPending ? machine.heap.allocate(child.kernel->parameter_bytes) : 0;
  if (buffer == 0) throw Fault(kBadLaunch, "there is no room for another launch from a kernel", lane);
  prepared_[buffer] = std::move(child);
  return buffer;
}

void ChildLaunches::submit(Machine& machine, Word buffer, bool is_tail, int lane) {
  const std::scoped_lock lock(mutex_);
  auto entry = prepared_.extract(buffer);
  if (!entry) throw Fault(kInvalidPointer, "a launch that has no buffer for its arguments", lane);
  ChildLaunch& child = entry.mapped();
  const std::byte* arguments = machine.memory.resolve(buffer, child.kernel->parameter_bytes, "a launch", lane);
  child.launch.parameters.assign(arguments, arguments + child.kernel->parameter_bytes);
  child.is_tail = is_tail;
  machine.heap.release(buffer);
  submitted_.push_back(std::move(child));
}

std::vector<ChildLaunch> ChildLaunches::take() {
  const std::scoped_lock lock(mutex_);
  std::ranges::stable_sort(submitted_, {}, &ChildLaunch::is_tail);
  return std::exchange(submitted_, {});
}

}  // namespace kernelscope::emulator

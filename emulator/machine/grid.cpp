#include "emulator/machine/grid.h"

namespace kernelscope::emulator {
namespace {

constexpr Word kWorkspaceBytes = 64;
constexpr std::size_t kMaxPrintedBytes = std::size_t{64} << 20U;  // a real card keeps only 1 MiB or so

}  // namespace

Grid::Grid(Machine& its_machine, const Kernel& its_kernel, const Launch& its_launch, Time start)
    : machine(its_machine),
      kernel(its_kernel),
      launch(its_launch),
      parameters(launch.parameters),
      takes_turns(machine.settings.checks && kernel.depends_on_order),
      start_(start) {
  parameters.resize(kernel.parameter_bytes);
  for (const SharedArray& array : kernel.shared_arrays) shared_arrays.push_back({array.offset, array.bytes});
  shared_arrays[kDynamicSharedSlot] = {kernel.shared_storage_bytes, launch.dynamic_shared_bytes};
  const Word threads = align_up(volume_of(launch.block), kWarpSize);
  thread_indices.resize(3 * threads / kWarpSize);
  for (Word thread = 0; thread < threads; ++thread) {
    const Dim3 index = position_in(launch.block, thread);
    for (std::size_t axis = 0; axis < 3; ++axis)
      thread_indices[(thread / kWarpSize * 3) + axis][thread % kWarpSize] = index[axis];
  }
  if (launch.is_cooperative) workspace = machine.memory.allocate(Region::Kind::kDevice, kWorkspaceBytes);
}

Grid::~Grid() { machine.memory.release(workspace); }

void Grid::check_time() const {
  if (launch.cancel != nullptr && launch.cancel->load(std::memory_order_relaxed)) throw Cancelled();
  const double limit = machine.settings.timeout_seconds;
  if (limit <= 0 || std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count() < limit) return;
  throw Fault(Finding::Kind::kEndless, describe_timeout(limit));
}

void Grid::fail(Word block) {
  const std::scoped_lock lock(mutex_);
  if (block >= first_failed_block_) return;
  first_failed_block_ = block;
  failure_ = std::current_exception();
}

void Grid::print(Word block, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  printed_bytes_ += text.size();
  if (printed_bytes_ <= kMaxPrintedBytes) printed_[block] += text;
}

void Grid::finish() {
  for (const auto& [block, text] : printed_) {
    // What the blocks after a failed one printed is dropped, because how far they got depends on the host's timing.
    if (machine.print && block <= first_failed_block_) machine.print(text);
  }
  if (machine.print && printed_bytes_ > kMaxPrintedBytes)
    machine.print("\n[this launch printed over 64 MiB; the rest is left out]\n");
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace kernelscope::emulator

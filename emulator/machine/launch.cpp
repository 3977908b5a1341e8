#include "emulator/machine/launch.h"

#include <algorithm>
#include <cfenv>
#include <utility>

#include "emulator/machine/block_queue.h"
#include "emulator/machine/workers.h"

namespace kernelscope::emulator {
namespace {

constexpr Word kMaxBlocksInChunk = 16;

std::string size_text(Dim3 size) {
  return std::to_string(size[0]) + " x " + std::to_string(size[1]) + " x " + std::to_string(size[2]);
}

bool is_within(Dim3 size, Dim3 limit) {
  return volume_of(size) > 0 && std::ranges::equal(size, limit, std::less_equal());
}

/// Sets the default floating-point environment for as long as it lives. The user's program may have told the host's
/// processor to round differently, or to flush subnormal numbers to zero.
class StandardArithmetic {
 public:
  StandardArithmetic() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardArithmetic() { std::fesetenv(&before_); }
  StandardArithmetic(const StandardArithmetic&) = delete;
  StandardArithmetic& operator=(const StandardArithmetic&) = delete;

 private:
  std::fenv_t before_{};
};

/// A kernel with no loop can still be slow, if it has very many blocks.
void check_time_between_blocks(Grid& grid, const Block& block) {
  try {
    if (block.number() % kMaxBlocksInChunk == 0) grid.check_time();
  } catch (Fault& fault) {
    block.set_location(fault);
    throw;
  }
}

Pause run_block(Grid& grid, Block& block) {
  try {
    check_time_between_blocks(grid, block);
    return block.run();
  } catch (...) {
    grid.fail(block.number());
    return Pause::kWaiting;
  }
}

/// For blocks that never wait for each other. Each worker takes a few neighbouring blocks at a time.
void run_independent_blocks(Grid& grid, std::atomic<Word>& next, int workers) {
  const Word count = volume_of(grid.launch.grid);
  const Word chunk = std::clamp<Word>(count / (16 * static_cast<Word>(workers)), 1, kMaxBlocksInChunk);
  std::optional<Block> block;
  for (Word first = next.fetch_add(chunk); first < std::min(count, grid.first_failed_block());
       first = next.fetch_add(chunk)) {
    if (!block) block.emplace(grid);
    for (Word number = first; number < std::min({first + chunk, count, grid.first_failed_block()}); ++number) {
      block->start(number);
      run_block(grid, *block);
    }
  }
}

void run_queued_blocks(Grid& grid, BlockQueue& queue) {
  for (std::unique_ptr<Block> block = queue.exchange(nullptr, {}); block;) {
    const Pause why = run_block(grid, *block);
    block = queue.exchange(std::move(block), why);
  }
}

}  // namespace

std::vector<ChildLaunch> run_grid(Machine& machine, const Kernel& kernel, const Launch& launch, Time start) {
  Grid grid(machine, kernel, launch, start);
  const int cores = machine.settings.threads > 0 ? machine.settings.threads : host_cores();
  const auto workers = static_cast<int>(std::min<Word>(launch.is_serial ? 1 : cores, volume_of(launch.grid)));
  std::atomic<Word> next = 0;
  BlockQueue queue(grid, workers);
  share_work(workers - 1, [&] {
    const StandardArithmetic arithmetic;
    try {
      const bool is_queued = grid.takes_turns || (kernel.depends_on_order && kernel.has_polling_loop);
      is_queued ? run_queued_blocks(grid, queue) : run_independent_blocks(grid, next, workers);
    } catch (...) {
      grid.fail(0);  // the host has no memory for another block
    }
  });
  grid.finish();
  return grid.children.take();
}

std::vector<std::byte> pack_parameters(const Kernel& kernel, const void* const* arguments) {
  std::vector<std::byte> packed(kernel.parameter_bytes);
  for (const Slot& slot : kernel.parameters)
    std::copy_n(static_cast<const std::byte*>(*arguments++), slot.bytes, packed.data() + slot.offset);
  return packed;
}

std::optional<std::string> why_refused(const Card& card, const Kernel& kernel, const Launch& launch) {
  const int registers = launch.registers;
  const Word threads = volume_of(launch.block);
  if (!is_within(launch.block, kMaxBlock) || threads > kMaxBlockThreads)
    return "a block has 1 to 1024 threads, and at most 64 along z; this one has " + size_text(launch.block);
  if (!is_within(launch.grid, kMaxGrid))
    return "a grid has 1 to " + size_text(kMaxGrid) + " blocks; this one has " + size_text(launch.grid);
  if (threads > kernel.max_threads)
    return "its launch bounds allow " + std::to_string(kernel.max_threads) + " threads a block, not " +
           std::to_string(threads);
  const Word shared_bytes = kernel.static_shared_bytes + std::min(launch.dynamic_shared_bytes, kSlotBytes);
  if (std::cmp_greater(shared_bytes, card.max_shared_bytes())) {
    return "sm_" + std::to_string(card.architecture) + " allows a block " + std::to_string(card.max_shared_bytes()) +
           " bytes of shared memory, not " + std::to_string(shared_bytes);
  }
  const auto resident =
      static_cast<Word>(card.multiprocessors) * card.resident_blocks(threads, shared_bytes, registers);
  if (resident == 0)
    return "at " + std::to_string(registers) + " registers each, " + std::to_string(threads) +
           " threads do not fit into a block";
  if (launch.is_cooperative && volume_of(launch.grid) > resident)
    return "only " + std::to_string(resident) + " such blocks fit on the card at once, not " +
           std::to_string(volume_of(launch.grid));
  return std::nullopt;
}

void run(Machine& machine, const Kernel& kernel, const Launch& launch,
         const std::function<decltype(run_grid)>& run_one) {
  if (const std::optional<std::string> why = why_refused(machine.card, kernel, launch)) {
    Fault fault(Finding::Kind::kBadLaunch, *why);
    fault.finding.kernel = kernel.name;
    throw Fault(fault);
  }
  const Time start = std::chrono::steady_clock::now();
  // A launch and all its descendants end before the next begins.
  std::vector<ChildLaunch> stack{{&kernel, launch}};
  while (!stack.empty()) {
    ChildLaunch next = std::move(stack.back());
    stack.pop_back();
    next.launch.cancel = launch.cancel;
    std::vector<ChildLaunch> children = run_one(machine, *next.kernel, next.launch, start);
    stack.insert(stack.end(), children.rbegin(), children.rend());
  }
}

}  // namespace kernelscope::emulator

// What all the blocks of a running launch have in common.
#pragma once

#include <chrono>
#include <exception>
#include <mutex>

#include "emulator/machine/child_launches.h"

namespace kernelscope::emulator {

class Grid {
 public:
  static constexpr Word kNoBlock = ~Word{0};

  Grid(Machine& its_machine, const Kernel& its_kernel, const Launch& its_launch, Time start);
  ~Grid();
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;

  /// Throws Cancelled, or a Fault if the launch has run out of time.
  void check_time() const;
  /// Call this in a `catch`. It saves the current exception for finish(), unless a block with a lower number has failed
  /// too, so the same failure is reported on any number of cores.
  void fail(Word block);
  [[nodiscard]] Word first_failed_block() const { return first_failed_block_.load(std::memory_order_relaxed); }
  void print(Word block, std::string_view text);
  /// Passes on what the kernel printed, in the order of the blocks. Then rethrows the exception that fail() saved, if
  /// any.
  void finish();

  // NOLINTBEGIN(readability-identifier-naming)
  Machine& machine;
  const Kernel& kernel;
  const Launch& launch;
  // NOLINTEND(readability-identifier-naming)
  std::vector<std::byte> parameters;
  std::vector<Slot> shared_arrays;                   // Kernel::shared_arrays, with this launch's dynamic size
  std::vector<Lanes<std::uint32_t>> thread_indices;  // x, y and z for each warp of a block
  Word workspace = 0;                                // where a cooperative launch keeps its grid-wide barrier
  /// If `takes_turns`, the number of the only block that may now use atomics and flags in global memory (see
  /// BlockQueue).
  std::atomic<Word> turn = 0;
  bool takes_turns;
  ChildLaunches children;

 private:
  Time start_;  // when the host's launch began; child launches share its time limit
  std::mutex mutex_;
  std::atomic<Word> first_failed_block_ = kNoBlock;
  std::exception_ptr failure_;
  std::map<Word, std::string> printed_;
  std::size_t printed_bytes_ = 0;
};

/// Turns a linear index into x, y and z within `size`. As with threadIdx and blockIdx, x changes fastest.
inline Dim3 position_in(Dim3 size, Word number) {
  return {static_cast<unsigned>(number % size[0]), static_cast<unsigned>(number / size[0] % size[1]),
          static_cast<unsigned>(number / size[0] / size[1])};
}

}  // namespace kernelscope::emulator

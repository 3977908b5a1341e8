// A block of threads: its warps, its shared memory and its barriers.
#pragma once

#include "emulator/machine/observer.h"
#include "emulator/machine/warp.h"

namespace kernelscope::emulator {

/// What a barrier operation does; it is stored in Op::value. kSync is __syncthreads(), and kArrive (bar.arrive) does
/// not wait. The last three wait and also combine a predicate from each thread, as __syncthreads_count(),
/// __syncthreads_and() and __syncthreads_or() do.
enum class BarrierKind : std::uint8_t { kSync, kArrive, kCount, kAll, kAny };

inline constexpr unsigned kMaxBarriers = 16;  // in one block; __syncthreads() uses barrier 0

class Block {
 public:
  explicit Block(Grid& grid);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() = default;

  /// Resets this object to run the block with that number in the grid. One Block is reused for many blocks.
  void start(Word number);
  /// Runs the warps one after another, round robin. Returns kWaiting when they have all ended, or else the reason why
  /// another block should run first.
  Pause run();

  /// Fills in the fault's line and thread from a warp that has not ended, if possible one that can still run.
  void set_location(Fault& fault) const;

  [[nodiscard]] Grid& grid() const { return *grid_; }
  [[nodiscard]] std::span<const Warp> warps() const { return warps_; }
  /// Null unless the launch is being checked.
  [[nodiscard]] Observer* observer() const { return observer_; }
  [[nodiscard]] Word number() const { return number_; }
  [[nodiscard]] const Dim3& position() const { return position_; }
  [[nodiscard]] Word shared_bytes() const { return shared_.size() * sizeof(CacheLine); }
  [[nodiscard]] std::byte* shared_memory() { return reinterpret_cast<std::byte*>(shared_.data()); }

  /// Returns whether the block may now use an atomic or a flag in global memory. BlockQueue explains the turn.
  bool take_turn() {
    if (grid_->takes_turns && grid_->turn.load(std::memory_order_acquire) != number_) return false;
    return has_used_turn_ = true;
  }
  /// One warp arrives at a barrier. `expected` is the number of threads that the barrier waits for, or 0 for the whole
  /// block. The warp has `thread_count` threads that have not exited, and `true_count` of them passed a true predicate.
  void arrive(unsigned barrier, unsigned expected, unsigned true_count, unsigned thread_count);
  void warp_has_ended();
  /// The value that clock() returns in a kernel. It advances when it is read, and not with real time, so a loop that
  /// waits for it ends and every run gives the same result.
  [[nodiscard]] Word clock() const { return clock_; }
  void tick() { clock_ += 512; }

 private:
  struct Barrier {
    unsigned warps = 0;
    unsigned expected_threads = 0;
    unsigned true_count = 0;
    unsigned thread_count = 0;
  };

  void open_if_full(unsigned number);
  void check_progress(bool has_looped);

  Grid* grid_;
  Observer* observer_ = nullptr;
  Word number_ = 0;
  Dim3 position_{};
  std::vector<Warp> warps_;
  std::vector<CacheLine> shared_;
  std::array<Barrier, kMaxBarriers> barriers_{};
  unsigned barriers_in_use_ = 0;
  unsigned live_warps_ = 0;
  std::size_t next_warp_ = 0;
  bool has_used_turn_ = false;
  bool has_polled_ = false;
  Word clock_ = 0;
};

}  // namespace kernelscope::emulator

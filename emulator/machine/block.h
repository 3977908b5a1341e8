// A block of threads: its warps, its shared memory and its barriers.
#pragma once

#include "emulator/machine/observer.h"
#include "emulator/machine/warp.h"

namespace kernelscope::emulator {

/// What a barrier operation does, as its Op::value. The last three also combine a predicate from each thread.
enum class BarrierKind : std::uint8_t { kSync, kArrive, kCount, kAll, kAny };

inline constexpr unsigned kBarriers = 16;  // of a block

class Block {
 public:
  explicit Block(Grid& grid);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() = default;

  /// Becomes the block with this number in the grid.
  void start(Word number);
  /// Runs the warps in turn. Returns kWaiting when they have all ended, or says why another block should run first.
  Pause run();

  /// Gives a fault the place where the block stands.
  void blame(Fault& fault) const;

  [[nodiscard]] Grid& grid() const { return *grid_; }
  [[nodiscard]] std::span<const Warp> warps() const { return warps_; }
  /// Null unless the launch is being checked.
  [[nodiscard]] Observer* observer() const { return observer_; }
  [[nodiscard]] Word number() const { return number_; }
  [[nodiscard]] const Dim3& position() const { return position_; }
  [[nodiscard]] Word shared_bytes() const { return shared_.size() * sizeof(CacheLine); }
  [[nodiscard]] std::byte* shared_memory() { return reinterpret_cast<std::byte*>(shared_.data()); }

  /// Whether the block may now use an atomic or a flag in global memory.
  bool take_turn() {
    if (grid_->takes_turns && grid_->turn.load(std::memory_order_acquire) != number_) return false;
    return has_used_turn_ = true;
  }
  /// `expected` is the number of threads that the barrier waits for, or 0 for all.
  void arrive(unsigned barrier, unsigned expected, unsigned true_count, unsigned thread_count);
  void warp_has_ended();
  /// What clock() reads. It moves on each time that it is read, so that a loop that waits for it ends, and runs repeat.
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
  std::array<Barrier, kBarriers> barriers_{};
  unsigned barriers_in_use_ = 0;
  unsigned live_warps_ = 0;
  std::size_t next_warp_ = 0;
  bool has_used_turn_ = false;
  bool has_polled_ = false;
  Word clock_ = 0;
};

}  // namespace kernelscope::emulator

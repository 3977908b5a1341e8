// Finds uses of uninitialized values, by taint tracking.
//
// Loading such a value is harmless, and correct kernels do it: they read a whole tile, and ignore what lies past the
// end of the data. So the load only taints its register in those lanes, and the taint follows the value through
// registers, shuffles, and shared and local memory. It is reported when the value decides a branch or an address, is
// printed, or is stored in global memory.
#pragma once

#include "emulator/analysis/finding_log.h"
#include "emulator/analysis/shadow.h"

namespace kernelscope::emulator {

class Initialization {
 public:
  Initialization(const Block& block, const KernelFacts& facts, FindingLog& log);

  void start_block();
  /// While a warp has no tainted register, only its memory accesses and shuffles need to be checked.
  [[nodiscard]] bool has_taint(const Warp& warp) const { return warps_[warp.index()].tainted_registers > 0; }
  /// Called before an instruction, to pass taint from its sources to its results. For a load, a store or an atomic,
  /// access() is called next and does that.
  void execute(const Warp& warp, int instruction, Mask active, Mask lanes);
  /// For an array in global memory, `states` has a ByteState for each of its bytes. It is null if they are all
  /// initialized, and for the other state spaces.
  void access(const Warp& warp, const MemoryRequest& request, std::uint8_t* states);
  void shuffle(const Warp& warp, const Op& op, Mask lanes, Mask present);
  void pass_barrier();

 private:
  /// The lanes in which a register holds an uninitialized value.
  struct Taint {
    Mask lanes = 0;
    std::uint8_t origin = 0;  // where the value came from: kFirstOrigin plus an index into `origins_`
  };
  struct WarpTaints {
    std::vector<Taint> registers;
    int tainted_registers = 0;
    std::vector<std::uint8_t> local_states;  // a ByteState for each byte of local memory, lane after lane
  };
  /// An instruction that has produced uninitialized values. Its latest such access in each warp is kept for the
  /// message.
  struct Origin {
    struct Occasion {
      Mask lanes = 0;
      Word skipped = 0;  // bytes from each lane's address to the vector's element that was uninitialized
      MemoryRequest request;
    };

    int instruction;  // -1 for the taint that variables start with in unoptimized code
    std::map<int, Occasion> by_warp;
  };
  struct ArrayState {
    bool is_written = false;   // whether all of it is initialized, so that its bytes need no check
    bool has_changed = false;  // whether it has been written since the last barrier
  };

  [[nodiscard]] Taint taint_of(const Warp& warp, int reg) const { return warps_[warp.index()].registers[reg]; }
  void set_taint(const Warp& warp, int reg, Mask lanes, Taint taint);
  std::uint8_t origin_for(int instruction);
  std::uint8_t note_origin(const Warp& warp, const MemoryRequest& request, Mask lanes, Word skipped);
  [[nodiscard]] Mask lanes_with_known_result(const Warp& warp, int instruction);
  void load(const Warp& warp, const MemoryRequest& request, const Lanes<std::uint8_t*>& states);
  void store(const Warp& warp, const MemoryRequest& request, const Lanes<std::uint8_t*>& states);
  void update(const Warp& warp, const MemoryRequest& request, const Lanes<std::uint8_t*>& states);
  void access_by_lane(const Warp& warp, const MemoryRequest& request, std::uint8_t* states);
  void report(const Warp& warp, int instruction, Taint taint, const char* use);

  const Block* block_;
  const KernelFacts* facts_;
  FindingLog* log_;
  std::vector<WarpTaints> warps_;
  std::vector<std::uint8_t> shared_states_;
  std::vector<ArrayState> shared_arrays_;  // by slot
  std::vector<Origin> origins_;
};

}  // namespace kernelscope::emulator

// Finds values that nothing has written and that are then used.
//
// To load such a value is harmless, and correct kernels do it: they read a whole tile, and drop what lies past the end.
// So the lanes that have loaded one are marked, and the mark follows the value through registers, shuffles and shared
// memory. It is a finding when the value decides a branch or an address, is printed, or goes into global memory.
#pragma once

#include "emulator/analysis/finding_log.h"
#include "emulator/analysis/shadow.h"

namespace kernelscope::emulator {

class Initialization {
 public:
  Initialization(const Block& block, const KernelFacts& facts, FindingLog& log);

  void start_block();
  /// Until a warp has a marked register, only its accesses need a look.
  [[nodiscard]] bool has_marks(const Warp& warp) const { return warps_[warp.index()].marked_registers > 0; }
  /// Before an instruction. For an access, access() follows.
  void execute(const Warp& warp, int instruction, Mask active, Mask lanes);
  /// `states` are those of the array, if it is in global memory.
  void access(const Warp& warp, const MemoryRequest& request, std::uint8_t* states);
  void shuffle(const Warp& warp, const Op& op, Mask lanes, Mask present);
  void pass_barrier();

 private:
  struct Mark {
    Mask lanes = 0;
    std::uint8_t origin = 0;  // a ByteState
  };
  struct WarpMarks {
    std::vector<Mark> registers;
    int marked_registers = 0;
    std::vector<std::uint8_t> local_states;  // lane after lane
  };
  /// An instruction that has made marks, and the last time that each warp ran it.
  struct Origin {
    struct Occasion {
      Mask lanes = 0;
      Word skipped = 0;  // from each lane's address to the element
      MemoryRequest request;
    };

    int instruction;  // -1 for the marks that variables start with
    std::map<int, Occasion> by_warp;
  };
  struct ArrayState {
    bool is_written = false;  // all of it
    bool has_changed = false;
  };

  [[nodiscard]] Mark mark_of(const Warp& warp, int reg) const { return warps_[warp.index()].registers[reg]; }
  void set_mark(const Warp& warp, int reg, Mask lanes, Mark mark);
  std::uint8_t origin_for(int instruction);
  std::uint8_t note_origin(const Warp& warp, const MemoryRequest& request, Mask lanes, Word skipped);
  [[nodiscard]] Mask lanes_with_known_result(const Warp& warp, int instruction);
  void load(const Warp& warp, const MemoryRequest& request, const Lanes<std::uint8_t*>& states);
  void store(const Warp& warp, const MemoryRequest& request, const Lanes<std::uint8_t*>& states);
  void update(const Warp& warp, const MemoryRequest& request, const Lanes<std::uint8_t*>& states);
  void access_by_lane(const Warp& warp, const MemoryRequest& request, std::uint8_t* states);
  void report(const Warp& warp, int instruction, Mark mark, const char* use);

  const Block* block_;
  const KernelFacts* facts_;
  FindingLog* log_;
  std::vector<WarpMarks> warps_;
  std::vector<std::uint8_t> shared_states_;
  std::vector<ArrayState> shared_arrays_;  // by slot
  std::vector<Origin> origins_;
};

}  // namespace kernelscope::emulator

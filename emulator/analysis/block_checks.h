// The observer of a block. It passes what the machine does on to each of the checks.
#pragma once

#include "emulator/analysis/barriers.h"
#include "emulator/analysis/counting.h"
#include "emulator/analysis/initialization.h"
#include "emulator/analysis/races.h"

namespace kernelscope::emulator {

/// Ends a launch in which a block has run as many instructions as it was allowed.
struct OutOfInstructions : std::exception {};

class BlockChecks final : public Observer {
 public:
  struct Limits {
    bool is_parallel = false;  // whether other blocks run at the same time; see Races
    Word instructions = ~Word{0};
  };

  BlockChecks(const Block& block, const KernelFacts& facts, GlobalShadow& global, Limits limits);

  void start_block() override;
  void execute(Warp& warp, const Op& op, Mask active, Mask lanes) override;
  void access(Warp& warp, Space space, Word address, Word bytes, Access access, int lane) override;
  void synchronize(Warp& warp, const Op& op, Mask lanes, Mask present) override;
  void arrive(Warp& warp, const Op& op, Mask lanes, unsigned barrier) override;
  void open(unsigned barrier) override;
  void deadlock() override { barriers_.deadlock(); }

  [[nodiscard]] Word blocks() const { return blocks_; }
  [[nodiscard]] const FindingLog& log() const { return log_; }
  [[nodiscard]] const Counting& counting() const { return counting_; }

 private:
  void check_instruction(Warp& warp, int instruction, Mask active, Mask lanes);
  void execute_access(Warp& warp, int instruction, Mask lanes);
  void count_copy(Warp& warp, int instruction, Mask lanes);
  void check(const Warp& warp, const MemoryRequest& request);
  void check_local_bounds(const Warp& warp, const MemoryRequest& request) const;
  GlobalShadow::Array& shadow_of(const Region& region);

  const Block* block_;
  const KernelFacts* facts_;
  GlobalShadow* global_;
  Limits limits_;
  Word instructions_left_ = 0;
  Word blocks_ = 0;
  int running_ = 0;  // the index of the instruction that is being executed
  /// A small cache of shadow arrays by their addresses, because asking GlobalShadow takes a lock.
  std::array<std::pair<Word, GlobalShadow::Array*>, 16> recent_arrays_{};
  FindingLog log_;
  Counting counting_;
  Races races_;
  Initialization initialization_;
  Barriers barriers_;
};

}  // namespace kernelscope::emulator

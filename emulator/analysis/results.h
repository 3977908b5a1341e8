// What the checks have found out about a program: its mistakes, and what each line of its kernels does.
#pragma once

#include <optional>
#include <vector>

#include "emulator/errors.h"
#include "emulator/machine/card.h"

namespace kernelscope::emulator {

/// One warp's load or store is a request. Global memory serves it in sectors of 32 bytes. Shared memory serves it in
/// passes, called wavefronts, in each of which a bank gives one word.
struct Traffic {
  Word requests = 0;
  Word transactions = 0;  // sectors or wavefronts
  Word ideal = 0;         // the transactions needed if the access were coalesced, or free of bank conflicts

  Traffic& operator+=(const Traffic& other) {
    return *this = {requests + other.requests, transactions + other.transactions, ideal + other.ideal};
  }
};

struct Counters {
  Word warp_instructions = 0;
  Word thread_instructions = 0;
  Word branches = 0;  // conditional ones, counted once for a warp
  Word divergent_branches = 0;
  Word flops = 0;  // a fused multiply-add is two
  Word barriers = 0;
  Traffic global_load, global_store, shared_load, shared_store;
  /// Atomics on one address are serialized. So their transactions are the number of lanes at the busiest address, and
  /// the ideal is one for each request.
  Traffic global_atomic, shared_atomic;
  Word local_requests = 0;

  Counters& operator+=(const Counters& other);
  /// Calls `use(name, value)` with each counter, under the name that it has in JSON.
  template <typename Self>
  static void for_each(Self& counters, const auto& use);

  /// How many of a warp's 32 lanes are active, on average.
  [[nodiscard]] double active_lanes() const;
  /// Flops for each byte of the sectors that global loads and stores touch; 0 if there are none.
  [[nodiscard]] double arithmetic_intensity() const;
  /// A rough cost for comparing lines with each other; it does not predict a running time. It assumes that in one cycle
  /// a multiprocessor issues four instructions, or serves one sector or one wavefront.
  [[nodiscard]] double cost() const;
};

template <typename Self>
void Counters::for_each(Self& counters, const auto& use) {
  use("warp_instructions", counters.warp_instructions);
  use("thread_instructions", counters.thread_instructions);
  use("branches", counters.branches);
  use("divergent_branches", counters.divergent_branches);
  use("flops", counters.flops);
  use("barriers", counters.barriers);
  const auto use_traffic = [&](const std::string& name, const char* unit, auto& traffic) {
    use(name + "_requests", traffic.requests);
    use(name + "_" + unit, traffic.transactions);
    use(name + "_ideal_" + unit, traffic.ideal);
  };
  use_traffic("global_load", "sectors", counters.global_load);
  use_traffic("global_store", "sectors", counters.global_store);
  use_traffic("shared_load", "wavefronts", counters.shared_load);
  use_traffic("shared_store", "wavefronts", counters.shared_store);
  use_traffic("global_atomic", "turns", counters.global_atomic);
  use_traffic("shared_atomic", "turns", counters.shared_atomic);
  use("local_requests", counters.local_requests);
}

/// One warp's request, as an example of what a line does.
struct WarpAccess {
  Space space = Space::kGlobal;  // or kShared
  bool writes = false;
  int bytes = 4;            // of each lane
  std::uint32_t lanes = 0;  // a bit for each lane that takes part
  /// In bytes from the start of the array, which lies at the start of a sector and in bank 0.
  std::array<Word, kWarpSize> offsets{};
  int transactions = 0;
  int ideal = 0;
};

struct LineProfile {
  std::string file;
  int line = 0;
  Counters counters{};
  /// The most wasteful request of each kind that the line makes: to global and shared memory, loading and storing.
  std::vector<WarpAccess> accesses{};

  /// Keeps `access` if it is the first of its kind, or wastes more transactions than the one kept so far.
  void add_example(const WarpAccess& access);
};

struct Hint {
  std::string file;
  int line = 0;  // 0 if it is about the whole kernel
  std::string text;
};

struct KernelProfile {
  std::string name;  // as the source spells it
  Word launches = 0;
  Word blocks = 0;          // of all those launches
  Word checked_blocks = 0;  // the counters cover only these blocks
  // The next four describe the kernel's largest launch.
  int registers = 0;  // for each thread, as ptxas has allocated them; 0 if unknown
  Word threads = 0;   // of a block
  Word shared_bytes = 0;
  double occupancy = 0;              // the share of a multiprocessor's warps that such blocks can fill
  Word largest_launch = 0;           // in threads
  std::vector<LineProfile> lines{};  // in the order of file and line

  [[nodiscard]] Counters counters() const;
  /// Advice on making the kernel faster: at most three hints, with the greatest estimated saving first.
  [[nodiscard]] std::vector<Hint> hints() const;
};

struct Results {
  std::vector<Finding> findings;
  std::vector<KernelProfile> kernels;  // in the order of their first launch

  /// Returns false if it only repeats an earlier finding, whose count then grows.
  bool add(const Finding& finding);
  /// Adds to the kernel of that name.
  void add(const KernelProfile& kernel);
  void add(const Results& other);
  /// The share of all launched blocks that were checked, from 0 to 1.
  [[nodiscard]] double checked_share() const;
};

}  // namespace kernelscope::emulator

// What the checks need to know of each instruction, worked out once for a kernel.
#pragma once

#include "emulator/instructions/warp_level.h"
#include "emulator/machine/kernel.h"

namespace kernelscope::emulator {

/// How an access gets on with another thread's, when nothing orders the two.
enum class Strength : std::uint8_t {
  kPlain,
  kVolatile,  // gets on with an atomic, but not with another volatile access
  kAtomic,    // an atomic, or a volatile access that serves as a flag
};

/// Registers are numbered from 1 here, and this stands for an operand that is none.
inline constexpr int kConstantValue = 0;

/// One way in which an instruction accesses memory.
struct Site {
  int instruction = 0;
  Access access = Access::kRead;
  Strength strength = Strength::kPlain;
  bool is_for_block = false;

  [[nodiscard]] bool writes() const { return access != Access::kRead; }
};

struct Facts {
  enum class Kind : std::uint8_t {
    kOther,
    kSelect,  // this and the next three can have a known result although a source is unknown
    kAnd,
    kOr,
    kPack,
    kShuffle,
    kWarpOperation,
    kBranch,  // a conditional one
    kBarrier,
    kFence,
    kAccess,
    kCopy,  // cp.async, whose AccessForm is that of its read
  };

  Kind kind = Kind::kOther;
  Shuffle shuffle = Shuffle::kIndex;
  bool needs_look = false;  // even while all registers have known values
  int line = 0;             // its number in KernelFacts::lines
  int flops = 0;            // of one lane
  int guard = kConstantValue;
  int address = kConstantValue;
  std::vector<int> sources{};  // of a store or an atomic, one for each element
  std::vector<int> results{};
  std::vector<Value> operands{};  // where the sources' values are, for kSelect, kAnd and kOr

  // For an access or a fence.
  /// Into KernelFacts::sites. An instruction that is no kAccess has three from here on, one for each kind of access.
  int site = 0;
  Strength strength = Strength::kPlain;
  bool is_update = false;  // whether it is the load or the store of something like x += 1
  bool is_counted = true;
  bool replaces = false;  // atomicExch
  bool acquires = false;
  bool releases = false;         // by itself, with no fence before it
  bool is_for_block = false;     // its scope, as that of __threadfence_block
  unsigned copied_elements = 0;  // a bit for each that is loaded only to be stored again, as part of a struct
  Slot local_array{};            // within the frame; empty if it is not known

  // Places where lanes meet again are numbered.
  int rejoins_at = -1;  // for a barrier or a warp operation
  int is_rejoin = -1;

  [[nodiscard]] int site_for(Access access) const {
    return site + (kind == Kind::kAccess ? 0 : static_cast<int>(access));
  }
};

struct KernelFacts {
  KernelFacts(const Kernel& kernel, bool is_optimized);

  std::vector<Facts> instructions;
  std::vector<Site> sites{{}};                       // the first is not used
  std::map<std::pair<std::string, int>, int> lines;  // a number for each file and line
  int registers = 1;
  /// Without the optimizer, a register that is read before it is written is a variable that has no value.
  bool starts_unwritten;
  int rejoins = 0;
  Word local_bytes = 0;       // of the kernel's own local arrays
  bool synchronizes = false;  // by anything but whole barriers and warp operations
  bool is_reversible = true;  // whether it changes nothing but memory that loads and stores can reach
  bool calls_through_pointers = false;
  bool has_users_code = false;
};

}  // namespace kernelscope::emulator

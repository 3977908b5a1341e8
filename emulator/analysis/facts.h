// What the checks need to know of each instruction, worked out once for a kernel.
#pragma once

#include "emulator/instructions/warp_level.h"
#include "emulator/machine/kernel.h"

namespace kernelscope::emulator {

/// A kernel may take code from several files, so a line number alone does not name a line.
using FileAndLine = std::pair<std::string, int>;

/// Decides whether two conflicting accesses are a data race when neither happens before the other. They are allowed
/// only if one is kAtomic and the other is not kPlain.
enum class Strength : std::uint8_t {
  kPlain,     // an ordinary load or store, which PTX calls weak
  kVolatile,  // may overlap with an atomic, but races with another volatile access
  kAtomic,    // an atomic, or a volatile access that serves as a flag
};

/// The checks number the registers from 1. This stands for an operand that is not a register, such as a constant.
inline constexpr int kNoRegister = 0;

/// An access site: one instruction, and one kind of access that it makes. Shadow memory stores the site's number.
struct Site {
  int instruction = 0;
  Access access = Access::kRead;
  Strength strength = Strength::kPlain;
  bool has_block_scope = false;  // whether it is atomic only within its block (.cta), as atomicAdd_block is

  [[nodiscard]] bool writes() const { return access != Access::kRead; }
};

struct InstructionFacts {
  enum class Kind : std::uint8_t {
    kOther,
    kSelect,  // this kind and the next three can give a defined result from an uninitialized source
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
  bool needs_check = false;  // whether it has to be checked even while no register is tainted
  int line = 0;              // the number that KernelFacts::lines gives its source line
  int flops = 0;             // floating-point operations in one lane
  // Registers, by the numbers that the checks give them.
  int guard = kNoRegister;
  int address = kNoRegister;
  std::vector<int> sources{};  // a store or an atomic has one for each element
  std::vector<int> results{};
  std::vector<Value> operands{};  // where the sources' values are, for kSelect, kAnd and kOr

  // For an access or a fence.
  /// An index into KernelFacts::sites. A kAccess has one site. Any other instruction that accesses memory has three in
  /// a row, one for each value of Access.
  int site = 0;
  Strength strength = Strength::kPlain;
  bool is_read_modify_write = false;  // whether it is the load or the store of something like x += 1
  bool is_counted = true;             // whether it counts as memory traffic; constants and parameters do not
  bool replaces = false;              // whether it is an atomicExch, whose new value does not depend on the old one
  bool acquires = false;              // whether what it reads orders the thread after the writer's release
  bool releases = false;              // whether it has release semantics by itself, without a fence before it
  bool has_block_scope = false;       // whether its scope is .cta, as that of __threadfence_block() is
  /// A bit for each element that is loaded only to be stored again, as in the copy of a struct. Such an element may be
  /// padding, which is never initialized.
  unsigned copied_elements = 0;
  Slot local_array{};  // the local array that it accesses, within the stack frame; empty if unknown

  // The kernel's reconvergence points (see Dataflow) are numbered, and -1 stands for none.
  int reconverges_at = -1;       // for a barrier or a warp-level operation, the point that follows it
  int reconvergence_point = -1;  // the point that this instruction is

  [[nodiscard]] int site_for(Access access) const {
    return site + (kind == Kind::kAccess ? 0 : static_cast<int>(access));
  }
};

struct KernelFacts {
  KernelFacts(const Kernel& kernel, bool is_optimized);

  std::vector<InstructionFacts> instructions;
  std::vector<Site> sites{{}};                       // site 0 is not used, so that a Record of 0 can mean "none"
  std::map<std::pair<std::string, int>, int> lines;  // a number for each file and line
  int registers = 1;
  /// Whether registers start out uninitialized. That is so for unoptimized code, where a register that is read before
  /// it is written is a variable that was given no value.
  bool starts_unwritten;
  int reconvergence_points = 0;
  Word local_bytes = 0;  // the size of the kernel's own local arrays
  /// Whether it orders threads by fences, releases or barriers with a thread count. Only then does the race detector
  /// need vector clocks.
  bool synchronizes = false;
  /// Whether a launch can be undone by restoring global memory. It cannot if it writes to surfaces, uses the device
  /// heap or launches kernels.
  bool is_reversible = true;
  bool calls_through_pointers = false;
  bool has_users_code = false;  // false if all its lines are in libraries' headers
};

}  // namespace kernelscope::emulator

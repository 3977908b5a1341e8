// A kernel as the machine runs it. Each PTX instruction is decoded once, into operations that act on a whole warp.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "emulator/machine/card.h"
#include "emulator/ptx/module.h"

namespace kernelscope::emulator {

class Warp;
struct Op;

/// One bit for each lane (thread) of a warp. A predicate register is stored as a Mask.
using Mask = std::uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

/// Any other register stores the values of its 32 lanes side by side, in 4 or 8 bytes each, so that one vector (SIMD)
/// instruction of the host works on many lanes. If a value has only 8 or 16 bits, the bits above it are undefined.
template <typename T>
using Lanes = std::array<T, kWarpSize>;

/// Where a register is stored: a byte offset into the warp's own registers or, if the top bit is set, into the kernel's
/// constants.
enum class Reg : std::uint32_t {};
inline constexpr std::uint32_t kConstantBit = 1U << 31U;

// Every warp has these registers.
inline constexpr Reg kFramePointer{0};  // 8 bytes a lane: where the running function's local variables start
inline constexpr Reg kCarry{256};       // a predicate
inline constexpr Reg kAlways{260};      // a predicate that is true
inline constexpr std::uint32_t kFixedRegisterBytes = 320;

/// A register, and the type as which an instruction reads or writes it.
struct Value {
  Reg reg{};
  Type type;

  operator Reg() const { return reg; }  // NOLINT(misc-explicit-constructor): most code wants only the register
};

enum class Access : std::uint8_t { kRead, kWrite, kAtomic };

/// Runs an operation for the lanes in the mask, which is never empty. Returns the operation to run next, or null to
/// pause the warp.
using Handler = const Op* (*)(Warp&, const Op&, Mask);

/// Completes a shuffle or a vote, once the lanes that it waits for have arrived. `present` has all those lanes, and
/// `values` has the value that each contributes. Lanes in different branches can meet at different instructions, so
/// `lanes` has only those that came through this Op, and only their results are written.
using Exchange = void (*)(Warp&, const Op&, Mask lanes, Mask present, const std::byte* values);

/// Some bytes of a kernel's parameters, or of a function's frame.
struct Slot {
  Word offset = 0;
  Word bytes = 0;
};

/// The data that only a few operations need. Keeping it apart keeps Op small.
struct OpDetail {
  std::function<void(Warp&, Mask)> action{};  // for the operations that are too rare to be worth vector code
  Handler inner = nullptr;                    // for an operation that wraps another
  Exchange exchange = nullptr;
  std::vector<Slot> arguments{};  // of a call, in the caller's frame
  std::vector<Slot> results{};
};

/// One step that a warp executes. A PTX instruction is decoded into one or more of these.
struct Op {
  Handler run = nullptr;
  Reg guard = kAlways;     // PTX's guard predicate, as in @p: lanes where it is false skip the operation
  Mask guard_flip = 0;     // all ones for @!predicate
  std::array<Reg, 6> r{};  // the operands; the result, if there is one, comes first
  std::uint8_t count = 0;  // the number of elements in a vector
  std::uint8_t bytes = 0;  // the size of one element
  Space space = Space::kGeneric;
  /// Whether it may see what another thread has just written. A loop around such an operation may be a spin-wait. On a
  /// jump backwards, this says that the loop has such an operation.
  bool polls = false;
  int instruction = -1;  // an index into Kernel::instructions, or -1 unless this is that one's main operation
  Word value = 0;        // an address's offset, a jump's distance, or the like
  const OpDetail* detail = nullptr;

  void guard_on(Reg predicate) {
    guard = predicate;
    guard_flip = 0;
  }
};

/// A memory operand.
struct Address {
  Value base;
  Word offset = 0;
  Space space = Space::kGeneric;

  [[nodiscard]] Word of(const Warp& warp, int lane) const;
};

/// What a load, a store, an atomic or an asynchronous copy does to memory.
struct AccessForm {
  Address address;
  Access access = Access::kRead;
  Word element_bytes = 0;  // 0 for any other instruction
  std::vector<Value> elements{};
};

/// Ties an instruction of the PTX to its operations, for an Observer.
struct DecodedInstruction {
  const ptx::Instruction* source = nullptr;
  std::size_t function = 0;
  std::size_t op = 0;
  AccessForm form{};
};

struct DecodedFunction {
  const ptx::Function* source = nullptr;
  std::vector<Reg> places{};     // where each of its PTX registers is stored
  std::map<int, Slot> locals{};  // where each variable lies in the stack frame, by the variable's index
  Word address = 0;              // as a function pointer
  std::size_t entry = 0;
  Word frame_bytes = 0;
  Word frame_alignment = 16;
  std::vector<Slot> parameters{};
  std::vector<Slot> results{};
  /// All calls of a function use the same registers. A function that makes calls may be entered again before it
  /// returns, so these registers are saved on entry and restored on return.
  std::vector<Value> saved_registers{};
};

/// An address in shared memory has 32 bits. They are divided into slots of 1 MiB, and each array starts in the middle
/// of its own slot, so that an index out of bounds does not land in another array.
inline constexpr unsigned kSharedSlotBits = 20;
inline constexpr std::size_t kDynamicSharedSlot = 1;  // slot 0 stays empty, for null pointers
constexpr Word shared_address_of(std::size_t slot) { return ((2 * slot) + 1) << (kSharedSlotBits - 1); }

struct SharedArray {
  std::string name;
  Word offset = 0;  // in the block's shared memory
  Word bytes = 0;
  bool is_reserved = false;  // whether it is CUDA's own, and so needs no initialization by the kernel
};

/// Registers are aligned for the host's widest vector instructions.
struct alignas(64) CacheLine {
  std::array<std::byte, 64> bytes;
};

struct Kernel {
  struct Origin {
    const ptx::Module* module;
    int location;
  };

  std::string name;  // as the source spells it
  std::string symbol;
  std::vector<Slot> parameters;
  Word parameter_bytes = 0;
  Word max_threads = kMaxBlockThreads;
  Word static_shared_bytes = 0;
  std::vector<SharedArray> shared_arrays{{"shared memory"}, {"the dynamic shared memory"}};  // by slot
  Word shared_storage_bytes = 0;  // what the static arrays take in the emulator, with their padding

  std::vector<Op> ops;
  std::vector<Origin> origins;  // of each op
  std::vector<DecodedInstruction> instructions;
  std::vector<DecodedFunction> functions;  // the kernel, and then all that it may call
  Word all_frames_bytes = 0;
  std::vector<CacheLine> constants;
  std::uint32_t register_bytes = kFixedRegisterBytes;
  std::deque<OpDetail> details;
  /// Whether its results may depend on the order in which blocks reach global memory, as a sum of floats does.
  bool depends_on_order = false;
  bool has_polling_loop = false;
  /// For dynamic parallelism: returns the program's kernel that has this address, or null. It is thread-safe.
  std::function<const Kernel*(Word)> kernel_at;

  [[nodiscard]] ptx::SourceLine source_of(const Op& op) const {
    const Origin& origin = origins[static_cast<std::size_t>(&op - ops.data())];
    return ptx::source_line(*origin.module, origin.location);
  }
};

}  // namespace kernelscope::emulator

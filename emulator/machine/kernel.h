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

/// A bit for each lane of a warp. A predicate register is one of these.
using Mask = std::uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

/// Any other register keeps its 32 lanes side by side, each of 4 bytes or of 8, so that one vector instruction of the
/// host works on many lanes. The bits above a value of 8 or 16 bits are undefined.
template <typename T>
using Lanes = std::array<T, kWarpSize>;

/// Where a register is: so many bytes into the warp's own registers or, with the top bit set, into the kernel's
/// constants.
enum class Reg : std::uint32_t {};
inline constexpr std::uint32_t kConstantBit = 1U << 31U;

// Every warp has these registers.
inline constexpr Reg kFramePointer{0};  // 8 bytes a lane: where the running function's local variables start
inline constexpr Reg kCarry{256};       // a predicate
inline constexpr Reg kAlways{260};      // a predicate that is true
inline constexpr std::uint32_t kFixedRegisterBytes = 320;

/// A register, and the type that an instruction takes it to hold.
struct Value {
  Reg reg{};
  Type type;

  operator Reg() const { return reg; }  // NOLINT(misc-explicit-constructor): most code wants only the register
};

enum class Access : std::uint8_t { kRead, kWrite, kAtomic };

/// Runs an operation for the lanes in the mask, which is never empty. Returns the next one, or null to pause the warp.
using Handler = const Op* (*)(Warp&, const Op&, Mask);

/// The second half of a shuffle or a vote. `present` are all the lanes that have arrived, `values` are what they
/// brought, and `lanes` are those of them that came through this very operation.
using Exchange = void (*)(Warp&, const Op&, Mask lanes, Mask present, const std::byte* values);

/// Some bytes of a kernel's parameters, or of a function's frame.
struct Slot {
  Word offset = 0;
  Word bytes = 0;
};

/// What only a few operations need.
struct OpDetail {
  std::function<void(Warp&, Mask)> action{};  // for the operations that are too rare to be worth vector code
  Handler inner = nullptr;                    // for an operation that wraps another
  Exchange exchange = nullptr;
  std::vector<Slot> arguments{};  // of a call, in the caller's frame
  std::vector<Slot> results{};
};

struct Op {
  Handler run = nullptr;
  Reg guard = kAlways;
  Mask guard_flip = 0;     // all ones for @!predicate
  std::array<Reg, 6> r{};  // the result, if there is one, comes first
  std::uint8_t count = 0;  // of a vector's elements
  std::uint8_t bytes = 0;  // of one element
  Space space = Space::kGeneric;
  /// Whether it may see what another thread has just written, so that a loop around it may be waiting for that thread.
  bool polls = false;
  int instruction = -1;  // into Kernel::instructions, if this is the instruction's main operation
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
  std::vector<Reg> places{};     // of each of its registers
  std::map<int, Slot> locals{};  // where each of its variables that is in the frame lies
  Word address = 0;              // as a function pointer
  std::size_t entry = 0;
  Word frame_bytes = 0;
  Word frame_alignment = 16;
  std::vector<Slot> parameters{};
  std::vector<Slot> results{};
  /// A function has one set of registers. If it makes calls it may be entered again, so it keeps these on a stack.
  std::vector<Value> saved_registers{};
};

/// Shared addresses have 32 bits. Each array sits in the middle of its own mebibyte, so that an overrun hits nothing.
inline constexpr unsigned kSharedSlotBits = 20;
inline constexpr std::size_t kDynamicSharedSlot = 1;  // slot 0 stays empty, for null pointers
constexpr Word shared_address_of(std::size_t slot) { return ((2 * slot) + 1) << (kSharedSlotBits - 1); }

struct SharedArray {
  std::string name;
  Word offset = 0;  // in the block's shared memory
  Word bytes = 0;
  bool is_reserved = false;  // by CUDA, which also sets it up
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
  Word shared_storage_bytes = 0;  // what the static arrays take here, with their padding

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
  /// For launches from a kernel: the program's kernel that has this address, or null. Any thread may call it.
  std::function<const Kernel*(Word)> kernel_at;

  [[nodiscard]] ptx::SourceLine source_of(const Op& op) const {
    const Origin& origin = origins[static_cast<std::size_t>(&op - ops.data())];
    return ptx::source_line(*origin.module, origin.location);
  }
};

}  // namespace kernelscope::emulator

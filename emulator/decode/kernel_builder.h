// Decodes a kernel and every function that it may call, and hands out their registers, constants and shared memory.
#pragma once

#include "emulator/decode/register_allocation.h"
#include "emulator/program.h"

namespace kernelscope::emulator {

class KernelBuilder {
 public:
  explicit KernelBuilder(const Program& program) : program_(&program) {}

  std::unique_ptr<Kernel> build(const Program::Symbol& kernel);

  // The rest is for the instructions' decoders.

  [[nodiscard]] Kernel& kernel() { return *kernel_; }
  [[nodiscard]] const Program& program() const { return *program_; }
  /// The index in Kernel::functions that the function has, or will have once it is decoded.
  std::size_t include(const Program::Symbol& function);
  /// A function pointer may come from anywhere in the program, so this includes every function whose address is taken.
  void include_functions_with_pointers();

  Value add_register(Type type);
  /// A scratch register, which the caller may use until the next instruction is decoded.
  Value temporary(Type type);
  void free_temporaries() { temporaries_used_ = {}; }
  Value constant(Word bits, Type type);
  Word shared_address(const ptx::Variable& variable);
  /// The shared memory that CUDA keeps for itself, where cooperative groups synchronise tiles of several warps.
  Word reserved_shared_address();

 private:
  void mark_polling_loops();

  const Program* program_;
  std::unique_ptr<Kernel> kernel_ = std::make_unique<Kernel>();
  std::vector<const Program::Symbol*> functions_;
  std::map<const Program::Symbol*, std::size_t> function_indices_;
  std::array<std::vector<Reg>, 3> temporaries_;  // of each size
  std::array<std::size_t, 3> temporaries_used_{};
  bool has_functions_with_pointers_ = false;
  std::uint32_t next_predicate_ = 0;
  std::map<std::pair<Word, std::size_t>, Reg> constants_;
  ptx::Variable reserved_shared_{.name = "memory that CUDA reserves", .bytes = 1024};
  std::map<const ptx::Variable*, std::size_t> shared_slots_;
};

}  // namespace kernelscope::emulator

// Decodes one function of a kernel: lays out its frame, and puts its blocks of operations in order.
#pragma once

#include "emulator/decode/kernel_builder.h"

namespace kernelscope::emulator {

class FunctionBuilder {
 public:
  FunctionBuilder(KernelBuilder& kernel, const Program::Symbol& symbol, std::size_t index);

  DecodedFunction build();

  // The rest is for the instructions' decoders.

  [[nodiscard]] KernelBuilder& kernel() const { return *kernel_; }
  [[nodiscard]] const ptx::Module& module() const { return *symbol_->module; }
  [[nodiscard]] const ptx::Function& source() const { return *symbol_->function; }
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] const RegisterAllocation& registers() const { return registers_; }
  [[nodiscard]] const DecodedFunction& decoded() const { return decoded_; }

  /// Where one of the function's variables is stored. A kernel's parameters are in kParam, and variables in the stack
  /// frame are in kLocal.
  struct Place {
    Space space;
    Slot slot;
  };
  Place place_of(int variable);
  Slot add_to_frame(Word bytes, Word alignment);
  /// Notes that the operation added last is a jump to this instruction. Its distance is filled in once the whole
  /// function has been decoded.
  void link_jump(int instruction);

  /// Whether the latest access to shared memory, in the order of the code, was a write. It is empty if there has been
  /// none since the last barrier. See keep_warps_in_step().
  std::optional<bool> last_shared_access_wrote;

 private:
  struct Jump {
    std::size_t op;
    int block;
  };

  void lay_out_parameters();
  std::vector<Slot> slots_for(const std::vector<ptx::Operand>& formals);
  void decode_block(int block, int following);

  KernelBuilder* kernel_;
  const Program::Symbol* symbol_;
  std::size_t index_;
  ControlFlow flow_;
  RegisterAllocation registers_;
  DecodedFunction decoded_;
  std::map<int, Place> places_;
  std::vector<Jump> jumps_;
  int block_ = 0;  // the one being decoded
};

}  // namespace kernelscope::emulator

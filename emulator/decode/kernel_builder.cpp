#include "emulator/decode/kernel_builder.h"

#include <algorithm>
#include <cstring>

#include "emulator/decode/function_builder.h"
#include "emulator/instructions/control.h"

namespace kernelscope::emulator {
namespace {

constexpr std::uint32_t kMaxRegisterBytes = 16U << 20U;  // of one warp
constexpr std::size_t kMaxConstantLines = 1U << 22U;

std::uint32_t lines_for(Type type) { return 1U << size_class_of(type); }

/// Calls `use` with each name that stands in a variable's initial value, or as an operand of anything but a call.
void for_each_address_taken(const ptx::Module& module, const std::function<void(const std::string&)>& use) {
  for (const ptx::Variable& variable : module.variables) {
    for (const ptx::Relocation& relocation : variable.relocations) use(relocation.symbol.name);
  }
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.body) {
      for (const ptx::Operand& operand : instruction.operands) {
        if (!operand.name.empty() && instruction.name() != "call") use(operand.name);
      }
    }
  }
}

}  // namespace

std::unique_ptr<Kernel> KernelBuilder::build(const Program::Symbol& kernel) {
  kernel_->name = ptx::source_name(kernel.function->name);
  kernel_->symbol = kernel.function->name;
  if (kernel.function->uses_clusters) throw Unsupported(kernel_->name + ": the emulator has no clusters of blocks");
  if (kernel.function->max_threads > 0) kernel_->max_threads = kernel.function->max_threads;
  include(kernel);
  // Decoding one function may add others to the list.
  for (std::size_t i = 0; i < functions_.size(); ++i)
    kernel_->functions.push_back(FunctionBuilder(*this, *functions_[i], i).build());
  for (const DecodedFunction& function : kernel_->functions) kernel_->all_frames_bytes += function.frame_bytes;
  mark_polling_loops();
  return std::move(kernel_);
}

void KernelBuilder::mark_polling_loops() {
  std::vector<Op>& ops = kernel_->ops;
  const bool may_poll = std::ranges::any_of(ops, &Op::polls);
  std::ptrdiff_t last_poll = -1;
  for (std::ptrdiff_t at = 0; Op & op : ops) {
    if (op.polls || (may_poll && is_call(op))) last_poll = at;
    if (is_loop(op)) {
      op.polls = last_poll >= at + static_cast<std::ptrdiff_t>(op.value);
      kernel_->has_polling_loop = kernel_->has_polling_loop || op.polls;
    }
    ++at;
  }
}

std::size_t KernelBuilder::include(const Program::Symbol& function) {
  const auto [entry, is_new] = function_indices_.try_emplace(&function, functions_.size());
  if (is_new) functions_.push_back(&function);
  return entry->second;
}

void KernelBuilder::include_functions_with_pointers() {
  if (std::exchange(has_functions_with_pointers_, true)) return;
  for (const ptx::Module& module : program_->modules()) {
    for_each_address_taken(module, [&](const std::string& name) {
      const Program::Symbol* symbol = program_->find(name, &module);
      if (symbol != nullptr && symbol->function != nullptr && !symbol->function->is_kernel) include(*symbol);
    });
  }
}

Value KernelBuilder::add_register(Type type) {
  const auto take_lines = [&] {
    if (kernel_->register_bytes > kMaxRegisterBytes) throw Unsupported(kernel_->name + " has too many registers");
    return std::exchange(kernel_->register_bytes, kernel_->register_bytes + (lines_for(type) * sizeof(CacheLine)));
  };
  if (!type.is_predicate()) return {Reg{take_lines()}, type.is_wide() ? kB64 : kB32};
  if (next_predicate_ % sizeof(CacheLine) == 0) next_predicate_ = take_lines();
  return {Reg{std::exchange(next_predicate_, next_predicate_ + sizeof(Mask))}, type};
}

Value KernelBuilder::temporary(Type type) {
  std::vector<Reg>& all = temporaries_.at(size_class_of(type));
  std::size_t& used = temporaries_used_.at(size_class_of(type));
  if (used == all.size()) all.push_back(add_register(type));
  return {all[used++], type};
}

Value KernelBuilder::constant(Word bits, Type type) {
  if (type.is_predicate()) bits = bits != 0 ? kAllLanes : 0;
  if (!type.is_wide()) bits &= low_bits(32);
  std::vector<CacheLine>& lines = kernel_->constants;
  if (lines.size() > kMaxConstantLines) throw Unsupported(kernel_->name + " has too many constants");
  const Reg next{static_cast<std::uint32_t>(lines.size() * sizeof(CacheLine)) | kConstantBit};
  const auto [entry, is_new] = constants_.try_emplace({bits, size_class_of(type)}, next);
  if (is_new) {
    const Word pattern = type.is_wide() ? bits : bits | (bits << 32U);
    CacheLine line{};
    for (std::size_t offset = 0; offset < sizeof(line); offset += sizeof(pattern))
      std::memcpy(&line.bytes.at(offset), &pattern, sizeof(pattern));
    lines.insert(lines.end(), lines_for(type), line);
  }
  return {entry->second, type};
}

Word KernelBuilder::reserved_shared_address() { return shared_address(reserved_shared_); }

Word KernelBuilder::shared_address(const ptx::Variable& variable) {
  if (variable.is_extern) return shared_address_of(kDynamicSharedSlot);
  std::vector<SharedArray>& arrays = kernel_->shared_arrays;
  if (arrays.size() >> (32 - kSharedSlotBits) != 0) throw Unsupported("the kernel has too many shared variables");
  const auto [entry, is_new] = shared_slots_.try_emplace(&variable, arrays.size());
  if (is_new) {
    arrays.push_back({"the shared '" + ptx::source_name(variable.name) + "'", kernel_->shared_storage_bytes,
                      variable.bytes, &variable == &reserved_shared_});
    kernel_->shared_storage_bytes += align_up(variable.bytes, 16);
    if (&variable != &reserved_shared_) kernel_->static_shared_bytes += variable.bytes;
  }
  return shared_address_of(entry->second);
}

}  // namespace kernelscope::emulator

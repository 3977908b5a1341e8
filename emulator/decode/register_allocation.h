// PTX uses a new register for nearly every result, often thousands in a kernel. Letting registers whose live ranges do
// not overlap share their storage keeps a whole block's registers in the host's cache.
#pragma once

#include "emulator/decode/control_flow.h"
#include "emulator/machine/kernel.h"

namespace kernelscope::emulator {

struct RegisterAllocation {
  std::vector<Reg> places;     // where each of the function's registers is stored
  std::vector<bool> is_read;   // for each register, whether any instruction reads it
  std::vector<Value> storage;  // the distinct values of `places`, each with a type of its size
};

/// `add_register` makes room for one more register of a type.
RegisterAllocation allocate_registers(const ptx::Function& function, const ControlFlow& flow,
                                      const std::function<Value(Type)>& add_register);

/// Registers come in three sizes. This is 0 for a predicate, 1 for 32 bits or fewer, and 2 for 64.
constexpr std::size_t size_class_of(Type type) {
  return type.is_predicate() ? 0 : 1 + static_cast<std::size_t>(type.is_wide());
}

}  // namespace kernelscope::emulator

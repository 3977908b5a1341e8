#include "emulator/guard/calls.h"

#include <algorithm>

#include "emulator/errors.h"

namespace kernelscope::emulator::guard {
namespace {

std::vector<Word> sizes_of(const ptx::Function& function, std::span<const ptx::Operand> values) {
  std::vector<Word> sizes;
  for (const ptx::Operand& value : values) {
    if (value.kind == ptx::Operand::Kind::kVariable) sizes.push_back(function.variables[value.index].bytes);
    value.for_each_register([&](int index) { sizes.push_back(function.registers[index].bytes()); });
  }
  return sizes;
}

}  // namespace

Call::Call(const ptx::Instruction& instruction) {
  std::span<const ptx::Operand> rest = instruction.operands;
  if (instruction.has_result()) {
    results = instruction.operands.front().parts;
    rest = rest.subspan(1);
  }
  if (rest.empty()) throw Unsupported("a call names no function");
  callee = rest.data();
  has_argument_list = rest.size() > 1 && rest[1].kind == ptx::Operand::Kind::kList;
  if (has_argument_list) arguments = rest[1].parts;
}

CallGraph::CallGraph(const ptx::Module& module) {
  for (const ptx::Function& function : module.functions) {
    if (!function.is_kernel) by_name_[function.name] = &function;
  }
  find_pointers(module);
  for (const ptx::Function& function : module.functions) {
    Functions& called = called_[&function];
    for (const ptx::Instruction& instruction : function.body) {
      if (instruction.is({"call"})) called.merge(targets_of(function, Call(instruction)));
    }
  }
  // This is Warshall's algorithm: whatever calls the function in the middle also reaches all that it calls.
  for (const auto& [middle, beyond] : called_) {
    for (auto& [caller, called] : called_) {
      if (caller != middle && called.contains(middle)) called.insert(beyond.begin(), beyond.end());
    }
  }
}

void CallGraph::find_pointers(const ptx::Module& module) {
  const auto note = [&](const ptx::Operand& operand) {
    if (const auto found = by_name_.find(operand.name); found != by_name_.end()) with_pointers_.insert(found->second);
  };
  for (const ptx::Variable& variable : module.variables) {
    for (const ptx::Relocation& relocation : variable.relocations) note(relocation.symbol);
  }
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.body) {
      if (!instruction.is({"call"})) std::ranges::for_each(instruction.operands, note);
    }
  }
}

Functions CallGraph::targets_of(const ptx::Function& caller, const Call& call) const {
  if (!call.is_indirect()) {
    const auto found = by_name_.find(call.callee->name);
    return found == by_name_.end() ? Functions() : Functions{found->second};
  }
  Functions fitting = with_pointers_;
  std::erase_if(fitting, [&](const ptx::Function* function) {
    return sizes_of(*function, function->parameters) != sizes_of(caller, call.arguments) ||
           sizes_of(*function, function->results) != sizes_of(caller, call.results);
  });
  return fitting;
}

Functions CallGraph::reached_from(const ptx::Function& function) const {
  Functions reached = called_by(function);
  reached.insert(&function);
  return reached;
}

}  // namespace kernelscope::emulator::guard

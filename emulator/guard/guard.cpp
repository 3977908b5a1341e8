#include "emulator/guard/guard.h"

#include <algorithm>
#include <utility>

#include "emulator/guard/function_copy.h"
#include "emulator/guard/support_code.h"
#include "emulator/guard/touches.h"

namespace kernelscope::emulator::guard {
namespace {

bool any_instruction(const Functions& functions, const auto& matches) {
  return std::ranges::any_of(functions,
                             [&](const ptx::Function* each) { return std::ranges::any_of(each->body, matches); });
}

bool any_names(const Functions& functions, std::string_view name) {
  return any_instruction(functions, [&](const ptx::Instruction& instruction) {
    return std::ranges::count(instruction.operands, name, &ptx::Operand::name) > 0;
  });
}

/// The register limit for a guarded copy, or 0 for none: the most that still leaves room for the largest block that the
/// original can run. A cooperative kernel must also keep as many blocks resident, so it gets only as many registers as
/// the hardware allocates to the original.
int max_registers_for(const ptx::Function& kernel, int original, bool is_cooperative) {
  constexpr int kUnit = 8;  // registers are handed out in eights
  constexpr int kAlwaysFit = 32;
  constexpr int kMaxRegisters = 255;
  constexpr int kOfOneLane = kRegistersPerMultiprocessor / 4 / kWarpSize;  // in a quarter of a multiprocessor
  const int given = std::max((original + kUnit - 1) / kUnit * kUnit, kAlwaysFit);
  if (original == 0 || (kernel.max_threads > 0 && !is_cooperative)) return 0;  // launch bounds hold for the copy too
  const int warps = std::min<int>(kOfOneLane / given, kMaxBlockThreads / 4 / kWarpSize);
  return std::min(is_cooperative ? given : kOfOneLane / warps / kUnit * kUnit, kMaxRegisters);
}

/// The variables outside global memory whose addresses a lookup may meet.
std::vector<const ptx::Variable*> regions_of(const ptx::Module& module, const ptx::Function& function,
                                             const Functions& reached) {
  std::vector<const ptx::Variable*> regions;
  for (const ptx::Variable& variable : module.variables) {
    if (function.is_kernel && variable.space == Space::kShared && any_names(reached, variable.name))
      regions.push_back(&variable);
  }
  std::set<int> with_pointers;
  for (const ptx::Instruction& instruction : function.body) {
    const std::optional<std::vector<Touch>> touches = touches_of(function, instruction);
    const bool is_looked_up = touches && !touches->empty() && touches->front().bytes == 0;
    for (const ptx::Operand& operand : instruction.operands) {
      const ptx::Operand& named = is_looked_up && !operand.parts.empty() ? operand.parts[0] : operand;
      if (named.kind == ptx::Operand::Kind::kVariable && std::cmp_less(named.index, function.text.outer_variables))
        with_pointers.insert(named.index);
    }
  }
  for (const int index : with_pointers) regions.push_back(&function.variables[index]);
  return regions;
}

using Copies = std::map<const ptx::Function*, FunctionCopy>;

GuardedKernel summary_of(const ptx::Function& kernel, const Copies& copies, const CallGraph& calls) {
  const Functions reached = calls.reached_from(kernel);
  GuardedKernel summary = copies.at(&kernel).checks.needs;
  summary.symbol = guarded_name(kernel.name);
  for (const ptx::Operand& parameter : kernel.parameters) {
    const ptx::Variable& variable = kernel.variables.at(parameter.index);
    summary.own_parameter_bytes = align_up(summary.own_parameter_bytes, variable.alignment) + variable.bytes;
  }
  for (const ptx::Function* function : reached) {
    const GuardedKernel& needs = copies.at(function).checks.needs;
    summary.written_variables.insert(needs.written_variables.begin(), needs.written_variables.end());
    summary.writes_anywhere |= needs.writes_anywhere;
    summary.has_lookups |= needs.has_lookups;
    summary.needs_stack |= calls.is_recursive(*function);
  }
  summary.needs_stack |= any_instruction(
      reached, [](const ptx::Instruction& each) { return each.is({"call"}) && Call(each).is_indirect(); });
  summary.uses_heap = any_names(reached, "malloc") || any_names(reached, "free");
  summary.watches_warps = any_instruction(reached, is_block_barrier) && any_instruction(reached, is_warp_operation);
  return summary;
}

}  // namespace

Guarded guard(std::string_view text, const ptx::Module& module, const std::map<std::string, int>& registers) {
  Context context{text, module};
  std::vector<const ptx::Variable*> listed;
  for (const ptx::Variable& variable : module.variables) {
    const bool is_global = variable.space == Space::kGlobal || variable.space == Space::kConst;
    if (!is_global || variable.is_extern || variable.name.find(' ') != std::string::npos) continue;
    listed.push_back(&variable);
    context.id_of(variable);
  }
  context.result.listed_variables = listed.size();

  const CallGraph calls(module);
  Functions kernels;
  Functions all;
  for (const ptx::Function& function : module.functions) {
    if (!function.is_kernel || !registers.contains(function.name)) continue;
    kernels.insert(&function);
    all.merge(calls.reached_from(function));
  }
  Copies copies;
  for (const ptx::Function* function : all)
    copies[function] = {function, check_accesses(context, *function), {}, calls.is_recursive(*function)};
  for (const ptx::Function* kernel : kernels) {
    const GuardedKernel& summary = context.result.kernels[kernel->name] = summary_of(*kernel, copies, calls);
    const Functions reached = calls.reached_from(*kernel);
    const bool has_counted_barriers = any_instruction(reached, is_counted_barrier);
    copies.at(kernel).max_registers =
        max_registers_for(*kernel, registers.at(kernel->name), any_names(reached, "%envreg1"));
    for (const ptx::Function* function : reached) {
      FunctionCopy& copy = copies.at(function);
      copy.policy.watches_warps |= summary.watches_warps;
      copy.policy.has_counted_barriers |= has_counted_barriers;
      if (summary.has_lookups) copy.regions = regions_of(module, *function, reached);
    }
  }

  std::string declarations;
  std::string definitions;
  for (auto& [function, copy] : copies) {
    check_control(context, *function, calls, copy.policy, copy.checks.patches);
    if (!function->is_kernel) declarations += heading_of(context, copy) + ";\n";
    definitions += heading_of(context, copy) + body_of(context, copy);
  }
  context.result.ptx = std::string(text.substr(0, text.find('\0'))) + support_code(listed, any_names(all, "malloc")) +
                       declarations + definitions;
  return std::move(context.result);
}

}  // namespace kernelscope::emulator::guard

#include "emulator/guard/context.h"

#include "emulator/guard/code.h"

namespace kernelscope::emulator::guard {

int Context::id_of(const ptx::Variable& variable) {
  const auto [entry, is_new] = variable_ids.try_emplace(&variable, static_cast<int>(result.variables.size()));
  if (!is_new) return entry->second;
  Variable& added = result.variables.emplace_back(Variable{.title = "'" + ptx::source_name(variable.name) + "'",
                                                           .bytes = variable.bytes,
                                                           .is_dynamic_shared = is_dynamic_shared(variable),
                                                           .is_writable = variable.space != Space::kConst});
  if (variable.space == Space::kShared) added.title = "the shared " + added.title;
  if (added.is_dynamic_shared) added.title = "the dynamic shared memory";
  if (variable.space == Space::kLocal) added.title = "the thread's local memory";
  if (variable.space == Space::kParam) added.title = "an argument";
  if (variable.name.starts_with("$str") || variable.name.starts_with("__unnamed_")) {
    added.title = "a string literal";
    added.is_writable = false;
    added.text = {variable.initial.begin(), std::ranges::find(variable.initial, 0)};
  }
  return entry->second;
}

std::size_t Context::add_site(Site site) {
  result.sites.push_back(std::move(site));
  return result.sites.size();
}

std::size_t Context::add_site(Site::Kind kind, const ptx::Instruction& instruction) {
  return add_site({kind, {{ptx::source_line(module, instruction.location)}}});
}

std::string address_code(const ptx::Function* function, const ptx::Variable& variable, bool is_generic,
                         const std::string& target, int bits) {
  constexpr std::array kSpaces{"", "global", "shared", "local", "const", "param"};
  // Taking the address of a device function's parameter copies it to the stack.
  const Space space = variable.space == Space::kParam && !function->is_kernel ? Space::kLocal : variable.space;
  return code("mov.u#0 #1, #2;", bits, target, variable.name) +
         (is_generic ? code("cvta.#0.u64 #1, #1;", kSpaces.at(static_cast<std::size_t>(space)), target) : "");
}

}  // namespace kernelscope::emulator::guard

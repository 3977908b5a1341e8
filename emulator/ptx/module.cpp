#include "emulator/ptx/module.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace kernelscope::emulator::ptx {

bool is_library_header(std::string_view file) {
  if (file.find('/') == std::string_view::npos) return file.ends_with(".h");
  constexpr std::string_view kInclude = "/include/";
  const std::size_t at = file.rfind(kInclude);
  if (at == std::string_view::npos) return false;
  // The user's own project may have an include folder too.
  const std::string_view name = file.substr(at + kInclude.size());
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  return file.starts_with("/usr/") ||
         std::ranges::any_of(std::array{"cccl/", "cub/", "thrust/", "cuda/", "crt/", "c++/", "cooperative_groups"},
                             starts) ||
         (!name.ends_with(".cuh") &&
          std::ranges::any_of(std::array{"cuda_", "curand_", "device_", "sm_", "surface_", "texture_", "vector_"},
                              starts));
}

bool Instruction::is(std::initializer_list<std::string_view> names) const {
  return std::ranges::count(names, name()) > 0;
}

bool Instruction::has(std::string_view modifier) const {
  return opcode.ends_with(modifier) || opcode.find(std::string(modifier) + '.') != std::string::npos;
}

bool Instruction::has_result() const {
  if (operands.empty() || operands[0].kind == Operand::Kind::kAddress) return false;
  if (is({"bar", "barrier"})) return has(".red");
  return is({"call"}) ? operands[0].kind == Operand::Kind::kList : !is({"brx", "nanosleep"});
}

SourceLine source_line(const Module& module, int location) {
  SourceLine found;
  for (; location >= 0; location = module.locations[location].caller) {
    const auto file = module.files.find(module.locations[location].file);
    if (file == module.files.end()) continue;
    found = {file->second, module.locations[location].line, is_library_header(file->second)};
    if (!found.is_library) break;
  }
  return found;
}

std::string source_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                         std::free);
  if (!text) return symbol;
  std::string name = text.get();
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(kAnonymous, at)) != std::string::npos;) name.erase(at, kAnonymous.size());
  if (name.starts_with("void ")) name.erase(0, 5);
  // A function's own variable, such as a shared array, is mangled as "function(arguments)::name".
  if (symbol.starts_with("_ZZ") && !name.ends_with(')')) return name.substr(name.rfind(':') + 1);
  for (int depth = 0; !name.empty() && (name.ends_with(')') || depth > 0); name.pop_back())
    depth += static_cast<int>(name.back() == ')') - static_cast<int>(name.back() == '(');
  return name;
}

}  // namespace kernelscope::emulator::ptx

#include "emulator/ptx/module.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace kernelscope::emulator::ptx {
namespace {

/// The toolkit's headers are under an include folder, and those that NVRTC is given as text have no folder.
bool is_library_header(std::string_view file) {
  return file.find("/include/") != std::string_view::npos ||
         (file.ends_with(".h") && file.find('/') == std::string_view::npos);
}

}  // namespace

SourceLine source_line(const Module& module, int location) {
  SourceLine found;
  for (; location >= 0; location = module.locations[location].caller) {
    const auto file = module.files.find(module.locations[location].file);
    if (file == module.files.end()) continue;
    found = {file->second, module.locations[location].line};
    if (!is_library_header(found.file)) break;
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

#include "emulator/program.h"

#include <algorithm>
#include <cstring>

#include "emulator/decode/kernel_builder.h"

namespace kernelscope::emulator {
namespace {

Region::Kind kind_of(const ptx::Variable& variable) {
  if (variable.is_managed) return Region::Kind::kManaged;
  return variable.space == Space::kConst ? Region::Kind::kConstant : Region::Kind::kDevice;
}

/// nvcc makes a file's private names unique with numbers of eight hexadecimal digits, which differ from run to run.
std::string without_hashes(std::string name) {
  constexpr std::size_t kDigits = 8;
  for (std::size_t at = std::min(name.find("_INTERNAL_"), name.find("_GLOBAL__N_")); at < name.size();
       at = name.find('_', at + 1)) {
    if (name.find_first_not_of("0123456789abcdef", at + 1) > at + kDigits) name.erase(at + 1, kDigits);
  }
  return name;
}

const Program::Symbol* variable_to_borrow(const Program* original, const ptx::Variable& variable) {
  // The compiler numbers its own constants anew each time.
  if (original == nullptr || variable.name.starts_with('$')) return nullptr;
  const Program::Symbol* same = original->counterpart_of(variable.name);
  return same != nullptr && same->variable != nullptr && same->variable->bytes == variable.bytes ? same : nullptr;
}

}  // namespace

Program::Program(Machine& machine, std::vector<ptx::Module> modules, const Program* original)
    : machine_(&machine), modules_(std::move(modules)), symbols_(modules_.size()) {
  try {
    load(original);
  } catch (...) {
    release();
    throw;
  }
}

Program::~Program() { release(); }

void Program::load(const Program* original) {
  Word next_function = kFunctionWindow;
  for (std::size_t i = 0; i < modules_.size(); ++i) {
    const ptx::Module& module = modules_[i];
    for (const ptx::Function& function : module.functions)
      symbols_[i].try_emplace(function.name,
                              Symbol{.module = &module, .function = &function, .address = next_function += 16});
    for (const ptx::Variable& variable : module.variables) {
      const bool is_shared = variable.space == Space::kShared;
      if (variable.is_extern && !is_shared) continue;
      const auto [entry, is_new] =
          symbols_[i].try_emplace(variable.name, Symbol{.module = &module, .variable = &variable});
      if (!is_new || is_shared) continue;
      if (const Symbol* same = variable_to_borrow(original, variable)) {
        entry->second.address = same->address;
        entry->second.is_borrowed = true;
        continue;
      }
      const std::string& name = variable_names_.emplace_back("'" + ptx::source_name(variable.name) + "'");
      entry->second.address = machine_->memory.allocate(kind_of(variable), variable.bytes, name.c_str());
      if (entry->second.address == 0) throw std::bad_alloc();
    }
  }
  for (const auto& table : symbols_) {
    for (const auto& [name, symbol] : table) initialize(symbol);
  }
}

void Program::release() {
  for (const auto& table : symbols_) {
    for (const auto& [name, symbol] : table) {
      if (symbol.variable != nullptr && !symbol.is_borrowed) machine_->memory.release(symbol.address);
    }
  }
}

void Program::initialize(const Symbol& symbol) {
  if (symbol.variable == nullptr || symbol.address == 0 || symbol.is_borrowed) return;
  const ptx::Variable& variable = *symbol.variable;
  std::byte* bytes = machine_->memory.resolve(symbol.address, variable.bytes, "a write");
  std::ranges::copy(std::as_bytes(std::span(variable.initial)), bytes);
  for (const ptx::Relocation& relocation : variable.relocations) {
    // A function that no module defines, such as a pure virtual one, becomes a null pointer.
    const Symbol* target = find(relocation.symbol.name, symbol.module);
    const Word address =
        target == nullptr ? 0 : (target->address + relocation.symbol.value) >> (8 * relocation.first_byte);
    std::memcpy(bytes + relocation.offset, &address, relocation.bytes);
  }
}

const Program::Symbol* Program::find(const std::string& name, const ptx::Module* module) const {
  const auto is_visible = [](const Symbol& symbol) {
    return symbol.function != nullptr ? symbol.function->is_visible : symbol.variable->is_visible;
  };
  const Symbol* own = nullptr;
  const Symbol* first_visible = nullptr;
  for (std::size_t i = 0; i < modules_.size(); ++i) {
    const auto found = symbols_[i].find(name);
    if (found == symbols_[i].end()) continue;
    if (&modules_[i] == module || (module == nullptr && own == nullptr)) own = &found->second;
    if (first_visible == nullptr && is_visible(found->second)) first_visible = &found->second;
  }
  // Several modules may define one template's instance, and all must then use the same copy.
  return own != nullptr && !is_visible(*own) ? own : first_visible;
}

const Program::Symbol* Program::counterpart_of(const std::string& name) const {
  const std::string wanted = without_hashes(name);
  const Symbol* found = nullptr;
  for (const auto& table : symbols_) {
    for (const auto& [own_name, symbol] : table) {
      if (own_name.size() != name.size() || without_hashes(std::string(own_name)) != wanted) continue;
      const Symbol* linked = find(std::string(own_name), symbol.module);
      if (found != nullptr && found != linked) return nullptr;
      found = linked;
    }
  }
  return found;
}

const Kernel& Program::kernel(const Symbol& symbol) {
  const std::scoped_lock lock(kernels_mutex_);
  std::unique_ptr<Kernel>& decoded = kernels_[&symbol];
  if (!decoded) {
    decoded = KernelBuilder(*this).build(symbol);
    decoded->kernel_at = [this](Word address) { return kernel_at(address); };
  }
  return *decoded;
}

const Kernel& Program::kernel(const std::string& symbol) {
  const Symbol* found = find(symbol);
  if (found == nullptr || found->function == nullptr || !found->function->is_kernel)
    throw Unsupported("the PTX has no kernel named " + symbol);
  return kernel(*found);
}

const Kernel* Program::kernel_at(Word address) {
  for (const auto& table : symbols_) {
    for (const auto& [name, symbol] : table) {
      if (symbol.address == address && symbol.function != nullptr && symbol.function->is_kernel) return &kernel(symbol);
    }
  }
  return nullptr;
}

}  // namespace kernelscope::emulator

// PTX modules, linked to each other and loaded on a machine. This and launch.h are the way into the emulator.
#pragma once

#include <unordered_map>

#include "emulator/machine/launch.h"

namespace kernelscope::emulator {

class Program {
 public:
  /// A function or a variable of one of the modules.
  struct Symbol {
    const ptx::Module* module = nullptr;
    const ptx::Function* function = nullptr;
    const ptx::Variable* variable = nullptr;
    Word address = 0;  // 0 for a shared variable, which has an address only within a kernel
    bool is_borrowed = false;
  };

  /// Allocates the modules' variables. Throws Unsupported, or std::bad_alloc. If `original` is given, these modules are
  /// another compilation of the same source. They then share its variables, so it must outlive this Program.
  Program(Machine& machine, std::vector<ptx::Module> modules, const Program* original = nullptr);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  [[nodiscard]] std::span<const ptx::Module> modules() const { return modules_; }
  /// What `name` means to code in `module`: its own symbol, or else one that another module makes visible. With no
  /// module, any symbol of that name. Null if there is none.
  [[nodiscard]] const Symbol* find(const std::string& name, const ptx::Module* module = nullptr) const;

  /// Decodes the kernel when it is first asked for. Throws Unsupported if there is none of that name.
  const Kernel& kernel(const std::string& symbol);
  const Kernel& kernel(const Symbol& symbol);
  /// Finds the symbol that corresponds to `name` from another compilation of the same source, where nvcc may have put
  /// other hashes into private names. Returns null unless exactly one matches.
  [[nodiscard]] const Symbol* counterpart_of(const std::string& name) const;

 private:
  const Kernel* kernel_at(Word address);
  void load(const Program* original);
  void release();
  void initialize(const Symbol& symbol);

  Machine* machine_;
  std::vector<ptx::Module> modules_;
  std::vector<std::unordered_map<std::string_view, Symbol>> symbols_;  // of each module
  std::deque<std::string> variable_names_;
  std::mutex kernels_mutex_;
  std::map<const Symbol*, std::unique_ptr<Kernel>> kernels_;
};

}  // namespace kernelscope::emulator

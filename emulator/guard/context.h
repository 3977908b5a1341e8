// What the parts of the guard share while they rewrite a module.
#pragma once

#include "emulator/guard/guard.h"

namespace kernelscope::emulator::guard {

struct Context {
  std::string_view text;
  const ptx::Module& module;
  Guarded result{};
  std::map<const ptx::Variable*, int> variable_ids{};

  /// Returns the variable's index in Guarded::variables, and adds it there if it is new.
  int id_of(const ptx::Variable& variable);
  /// Returns the new site's number, counted from 1.
  std::size_t add_site(Site site);
  std::size_t add_site(Site::Kind kind, const ptx::Instruction& instruction);
};

/// PTX that puts the address of one of `function`'s variables, or of the module's, into the register `target`.
std::string address_code(const ptx::Function* function, const ptx::Variable& variable, bool is_generic,
                         const std::string& target, int bits = 64);

inline bool is_dynamic_shared(const ptx::Variable& variable) {
  return variable.space == Space::kShared && variable.is_extern;
}

/// The name of a function's guarded copy.
inline std::string guarded_name(const std::string& name) { return "ks_guarded_" + name; }

}  // namespace kernelscope::emulator::guard

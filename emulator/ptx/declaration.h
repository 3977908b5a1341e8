// Reads the declaration of a variable or a register.
#pragma once

#include "emulator/ptx/tokens.h"

namespace kernelscope::emulator::ptx {

/// What stands between the state space and the name.
struct Declaration {
  Type type;
  int vector_length = 1;
  Word alignment = 0;
  bool is_managed = false;
};

Declaration read_declaration(Tokens& tokens);

/// Reads a name, any array sizes, and any initial value.
Variable read_variable(Tokens& tokens, Space space, const Declaration& declaration);

}  // namespace kernelscope::emulator::ptx

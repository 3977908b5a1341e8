// The instructions that the emulator knows. Each family has a file, which lists its own.
#pragma once

#include "emulator/decode/decoder.h"

namespace kernelscope::emulator {

/// The kinds of type that an entry accepts as the instruction's last type modifier, such as the .f32 of add.f32.
/// Several families have an `add`, and this tells them apart.
enum Accepts : std::uint8_t {
  kIntegers = 1,
  kFloats = 2,  // f32 and f64
  kHalves = 4,  // f16 and bf16, alone or in pairs
  kPredicates = 8,
  kIntegerPairs = 16,
  kOtherTypes = 32,
  kValues = kIntegers | kFloats | kHalves,
  kAnything = 0xFF,  // even no type at all
};

struct InstructionEntry {
  std::string_view name;
  void (*decode)(Decoder&);
  unsigned accepts = kAnything;
  int type_count = accepts == kAnything ? -1 : 1;  // how many type modifiers; -1 leaves it to the decoder
};

using Family = std::vector<InstructionEntry>;

Family atomic_instructions();
Family barrier_instructions();
Family bit_instructions();
Family call_instructions();
Family comparison_instructions();
Family control_instructions();
Family conversion_instructions();
Family float_instructions();
Family half_instructions();
Family integer_instructions();
Family load_store_instructions();
Family matrix_instructions();
Family move_instructions();
Family texture_instructions();
Family video_instructions();
Family warp_instructions();

/// Throws Unsupported.
void decode_instruction(Decoder& decoder);

}  // namespace kernelscope::emulator

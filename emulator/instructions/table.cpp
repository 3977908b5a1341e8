#include "emulator/instructions/table.h"

#include <unordered_map>

namespace kernelscope::emulator {
namespace {

Accepts kind_of(Type type) {
  if (type.is_predicate()) return kPredicates;
  if (type == kF32 || type == kF64) return kFloats;
  if (type.element() == kF16 || type.element() == kBf16) return kHalves;
  if (type.is_integer() && type.bits <= 64) return type.count == 1 ? kIntegers : kIntegerPairs;
  return kOtherTypes;
}

std::unordered_map<std::string_view, Family> make_table() {
  std::unordered_map<std::string_view, Family> table;
  for (const auto family : {atomic_instructions, barrier_instructions, bit_instructions, call_instructions,
                            comparison_instructions, control_instructions, conversion_instructions, float_instructions,
                            half_instructions, integer_instructions, load_store_instructions, matrix_instructions,
                            move_instructions, texture_instructions, video_instructions, warp_instructions}) {
    for (const InstructionEntry& entry : family()) table[entry.name].push_back(entry);
  }
  return table;
}

}  // namespace

void decode_instruction(Decoder& decoder) {
  static const auto& table =
      *new auto(make_table());  // never destroyed, since a program may launch from its exit handlers
  const auto named = table.find(decoder.name());
  decoder.require(named != table.end());
  for (const InstructionEntry& entry : named->second) {
    if (entry.type_count >= 0 && std::ssize(decoder.types()) != entry.type_count) continue;
    if (entry.accepts != kAnything && (entry.accepts & kind_of(decoder.type())) == 0) continue;
    entry.decode(decoder);
    return;
  }
  decoder.refuse();
}

}  // namespace kernelscope::emulator

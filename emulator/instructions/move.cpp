// Copies between registers, and conversions of addresses between state spaces.
#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/table.h"
#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {
namespace {

using enum ptx::Operand::Kind;
using std::uint32_t;

/// Through temporaries, because the two lists may have the same registers in another order.
void move_list(Decoder& d, Type type) {
  const std::vector<ptx::Operand>& sources = d.operand(1).parts;
  const std::span<const ptx::Operand> targets = d.parts(d.operand(0), sources.size());
  std::vector<Value> copies;
  copies.reserve(sources.size());
  for (const ptx::Operand& source : sources)
    d.emit_move(copies.emplace_back(d.temporary(type)), d.source(source, type));
  for (std::size_t i = 0; i < targets.size(); ++i) d.emit_move(d.target(targets[i], type), copies[i]);
}

Type part_type(const Decoder& d, const ptx::Operand& list) {
  d.require((list.parts.size() == 2 || list.parts.size() == 4) && d.type().bytes() >= std::ssize(list.parts));
  return kB32.with_bits(8 * d.type().bytes() / static_cast<int>(list.parts.size()));
}

void pack(Decoder& d) {
  const Type part = part_type(d, d.operand(1));
  std::vector<Value> parts;
  for (const ptx::Operand& each : d.operand(1).parts) parts.push_back(d.source(each, part));
  if (part.bits == 32) {
    d.emit(lanewise<Word(uint32_t, uint32_t)>([](uint32_t low, uint32_t high) { return (Word{high} << 32U) | low; }),
           {d.target(d.type()), parts[0], parts[1]});
    return;
  }
  d.emit_scalar(d.target(d.type()), parts, [bits = part.bits](const Decoder::Inputs& in) {
    return in[0] | (in[1] << bits) | (in[2] << (2 * bits)) | (in[3] << (3 * bits));
  });
}

void unpack(Decoder& d) {
  const Type part = part_type(d, d.operand(0));
  const Value whole = d.source(1, d.type());
  constexpr auto kShift = [](auto bits, uint32_t count) { return bits >> count; };
  for (int shift = 0; const ptx::Operand& each : d.operand(0).parts) {
    d.emit(whole.type.is_wide() ? lanewise<uint32_t(Word, uint32_t)>(kShift)
                                : lanewise<uint32_t(uint32_t, uint32_t)>(kShift),
           {d.target(each, part), whole, d.constant(std::exchange(shift, shift + part.bits))});
  }
}

void decode_mov(Decoder& d) {
  d.require(d.types().size() == 1);
  const Type type = d.type();
  const bool to_list = d.operand(0).kind == kList;
  const bool from_list = d.operand(1).kind == kList;
  if (d.take_any({"v2", "v4", "v8"}) >= 0 || type.bits == 128) {
    d.require(to_list && from_list);
    move_list(d, type.bits == 128 ? kB64 : type);
  } else if (from_list && d.operand(1).parts.size() > 1) {
    pack(d);
  } else if (to_list && d.operand(0).parts.size() > 1) {
    unpack(d);
  } else {
    d.emit_move(d.target(type), d.source(1, type));
  }
}

void decode_cvta(Decoder& d) {
  const bool is_from_generic = d.take("to");
  const Word base = generic_base(d.take_space());
  d.require(d.type().is_wide());
  if (base == 0) {
    d.emit_move(d.target(kB64), d.source(1, kB64));
    return;
  }
  d.emit(lanewise<Word(Word, Word)>(std::plus()),
         {d.target(kB64), d.source(1, kB64), d.constant(is_from_generic ? -base : base, kB64)});
}

void decode_isspacep(Decoder& d) {
  const Space space = d.take_space();
  const Value result = d.target(kPredicate);
  const Value pointer = d.source(1, kB64);
  d.emit_action([=](Warp& warp, Mask lanes) {
    for_lanes(lanes, [&](int lane) {
      const Word address = warp.read(pointer, lane);
      const Region* region = warp.grid().machine.memory.find(address);
      const bool is_constant = region != nullptr && region->kind == Region::Kind::kConstant;
      bool is_in_space = address >> kSlotBits == generic_base(space) >> kSlotBits;
      if (space == Space::kGlobal || space == Space::kConst)
        is_in_space = is_global(Space::kGeneric, address) && is_constant == (space == Space::kConst);
      warp.write(result, lane, is_in_space);
    });
  });
}

}  // namespace

Family move_instructions() {
  return {{"mov", decode_mov}, {"cvta", decode_cvta, kIntegers}, {"isspacep", decode_isspacep}};
}

}  // namespace kernelscope::emulator

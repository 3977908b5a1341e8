// Loads, stores and asynchronous copies.
#include <algorithm>
#include <mutex>

#include "emulator/instructions/access.h"
#include "emulator/instructions/memory_order.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

constexpr std::size_t kMaxElements = 4;  // Op::r holds the address, and then this many values

/// A GPU moves a vector in one piece, and libraries rely on that to publish a value together with its flag.
const Op* run_indivisibly(Warp& warp, const Op& op, Mask lanes) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return op.detail->inner(warp, op, lanes);
}

void emit_accesses(Decoder& d, Handler handler, Access access, const Address& address, std::span<const Value> values,
                   int bytes, bool is_ordered) {
  if (is_ordered) emit_take_turn(d, address);
  for (std::size_t first = 0; first < values.size(); first += kMaxElements) {
    const std::size_t count = std::min(values.size(), kMaxElements);
    Op& op = is_ordered && address.space != Space::kShared ? d.emit(run_indivisibly, OpDetail{.inner = handler})
                                                           : d.emit(handler);
    op.r[0] = address.base;
    std::copy_n(values.begin() + static_cast<std::ptrdiff_t>(first), count, op.r.begin() + 1);
    op.count = static_cast<std::uint8_t>(count);
    op.bytes = static_cast<std::uint8_t>(bytes);
    op.space = address.space;
    op.value = address.offset + (first * bytes);
    if (first == 0) d.make_main({address, access, static_cast<Word>(bytes), {values.begin(), values.end()}});
  }
}

struct Elements {
  Type type;
  std::size_t count;
};

Elements take_elements(Decoder& d) {
  d.require(d.types().size() == 1 && !d.type().is_predicate());
  take_cache_hints(d, 2);
  const std::size_t count = 1U << (d.take_any({"v2", "v4", "v8"}) + 1);
  return d.type().bits == 128 ? Elements{kB64, 2 * count} : Elements{d.type(), count};
}

bool is_fixed_parameter(Decoder& d, const Address& address, Elements shape) {
  const auto bytes = static_cast<Word>(shape.type.bytes());
  return address.space == Space::kParam && address.base.reg == d.constant(0, kB64).reg && shape.count == 1 &&
         bytes >= 4 && address.offset < d.kernel().parameter_bytes &&
         address.offset + bytes <= d.kernel().parameter_bytes;
}

void decode_ld(Decoder& d) {
  const bool skips_cache = d.take_any({"cv", "cg"}) >= 0;  // and so sees what other blocks write
  const Elements shape = take_elements(d);
  const bool is_ordered = take_memory_order(d) || skips_cache;
  const Address address = d.address(d.operand(1), d.take_space());
  const int bytes = shape.type.bytes();
  std::vector<Value> values;
  // A load fills the upper bits with zeros, so only a signed type needs more done.
  for (const ptx::Operand& part : d.parts(d.operand(0), shape.count))
    values.push_back(d.target(part, bytes < 4 && !shape.type.is_signed() ? kB32 : shape.type));
  Handler handler = access_handler(Access::kRead, address.space, bytes);
  if (is_fixed_parameter(d, address, shape)) handler = parameter_handler(bytes);
  keep_warps_in_step(d, address.space, false);
  emit_accesses(d, handler, Access::kRead, address, values, bytes, is_ordered);
  d.kernel().ops.back().polls = is_ordered;
}

void decode_st(Decoder& d) {
  const Elements shape = take_elements(d);
  const bool is_ordered = take_memory_order(d);
  const Address address = d.address(d.operand(0), d.take_space());
  std::vector<Value> values;
  for (const ptx::Operand& part : d.parts(d.operand(1), shape.count)) values.push_back(d.source(part, shape.type));
  keep_warps_in_step(d, address.space, true);
  emit_accesses(d, access_handler(Access::kWrite, address.space, shape.type.bytes()), Access::kWrite, address, values,
                shape.type.bytes(), is_ordered);
}

void ignore_operands(Decoder& d) {
  if (d.operand_count() > 0) d.operand(d.operand_count() - 1);
}

/// From Hopper on, one thread can copy a whole block of memory to or from shared memory.
void decode_bulk_copy(Decoder& d) {
  constexpr Word kAlignment = 16;
  const bool tells_barrier = d.take("mbarrier::complete_tx::bytes");
  d.require(tells_barrier || d.take("bulk_group"));
  take_cache_hints(d, 3);
  const Space to_space = tells_barrier ? Space::kShared : Space::kGlobal;
  const Space from_space = tells_barrier ? Space::kGlobal : Space::kShared;
  d.require(d.take("global") && d.take_space() == Space::kShared);
  const Address to = d.address(d.operand(0), to_space);
  const Address from = d.address(d.operand(1), from_space);
  const Value size = d.source(2, kU32);
  d.emit_action([=](Warp& warp, Mask lanes) {
    for_lanes(lanes, [&](int lane) {
      const Word bytes = warp.read(size, lane);
      if (bytes == 0) return;
      std::byte* target = host_address(warp, to.space, to.of(warp, lane), bytes, kAlignment, Access::kWrite, lane);
      std::memmove(target, host_address(warp, from.space, from.of(warp, lane), bytes, kAlignment, Access::kRead, lane),
                   bytes);
    });
  });
  d.make_main();
  if (tells_barrier) emit_delivery(d, 3, size);
}

/// An asynchronous copy may end at any time before it is waited for, and here it ends at once.
void decode_cp(Decoder& d) {
  d.require(d.take("async"));
  const bool is_bulk = d.take("bulk");
  if (d.take_any({"commit_group", "wait_group", "wait_all"}) >= 0) {
    d.take("read");
    ignore_operands(d);
    return;
  }
  if (is_bulk || d.take("mbarrier")) {
    is_bulk ? decode_bulk_copy(d) : decode_copy_arrival(d);
    return;
  }
  const std::size_t operands =
      d.operand_count() - static_cast<std::size_t>(d.instruction().opcode.find("cache_hint") != std::string::npos);
  take_cache_hints(d, 3);
  d.require(d.take_space() == Space::kShared && d.take_space() == Space::kGlobal);
  const Address to = d.address(d.operand(0), Space::kShared);
  const Address from = d.address(d.operand(1), Space::kGlobal);
  const Word bytes = d.immediate(2);
  d.require(bytes == 4 || bytes == 8 || bytes == 16);
  // A fourth operand says how many bytes to read or, as a predicate, to read none. Zeros fill the rest.
  const bool is_predicate = operands > 3 && d.operand(3).kind == ptx::Operand::Kind::kRegister &&
                            d.function().source().registers[d.operand(3).index].is_predicate();
  const Value limit = operands > 3 ? d.source(3, is_predicate ? kPredicate : kU32) : d.constant(bytes);
  d.emit_action([=](Warp& warp, Mask lanes) {
    for_lanes(lanes, [&](int lane) {
      const Word read = is_predicate ? bytes * (1 - warp.read(limit, lane)) : std::min(warp.read(limit, lane), bytes);
      std::byte* target = host_address(warp, to.space, to.of(warp, lane), bytes, bytes, Access::kWrite, lane);
      if (read > 0)
        std::memmove(target, host_address(warp, from.space, from.of(warp, lane), read, bytes, Access::kRead, lane),
                     read);
      std::memset(target + read, 0, bytes - read);
    });
  });
  d.make_main({from, Access::kRead, bytes});
}

/// The emulator has no caches to give advice to.
void decode_cache_advice(Decoder& d) {
  d.take_space();
  d.take_any({"fractional", "range", "cvt"});
  d.take_any({"L1", "L2"});
  for (const char* level : {"L2::", "L2::"}) d.take_starting(level);
  ignore_operands(d);
}

}  // namespace

Family load_store_instructions() {
  return {{"ld", decode_ld},
          {"ldu", decode_ld},
          {"st", decode_st},
          {"cp", decode_cp},
          {"prefetch", decode_cache_advice},
          {"prefetchu", decode_cache_advice},
          {"createpolicy", decode_cache_advice},
          {"applypriority", decode_cache_advice},
          {"discard", decode_cache_advice}};
}

}  // namespace kernelscope::emulator

// Loads, stores and asynchronous copies.
//
// The lanes of a warp nearly always use one array. So the array is looked up once, for the first lane, and vector code
// checks the others against it. Only if that fails is each lane looked at alone.
#include <algorithm>
#include <mutex>

#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/memory_order.h"
#include "emulator/instructions/table.h"
#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {
namespace {

constexpr std::size_t kMaxElements = 4;  // Op::r holds the address, and then this many values

template <typename Element>
using Stored = std::conditional_t<sizeof(Element) == 8, Word, std::uint32_t>;

template <typename T>
T read_as(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

[[gnu::noinline]] void access_each_lane(Warp& warp, const Op& op, Mask lanes, Access access) {
  const Type type = kB32.with_bits(8 * op.bytes);
  const Decoder::Address address{{op.r[0], op.space == Space::kShared ? kB32 : kB64}, op.value, op.space};
  const Word bytes = Word{op.bytes} * op.count;
  for_lanes(lanes, [&](int lane) {
    std::byte* host = host_address(warp, op.space, address.of(warp, lane), bytes, bytes, access, lane);
    for (std::size_t i = 1; i <= op.count; ++i, host += op.bytes) {
      Word bits = access == Access::kRead ? 0 : warp.read({op.r[i], type}, lane);
      access == Access::kRead ? std::memcpy(&bits, host, op.bytes) : std::memcpy(host, &bits, op.bytes);
      if (access == Access::kRead) warp.write({op.r[i], type}, lane, bits);
    }
  });
}

template <typename Address>
struct Located {
  alignas(64) Lanes<Address> offsets;  // a lane outside the mask gets the first lane's, so all are safe to read
  std::byte* host;                     // null unless every lane is in bounds and aligned
  bool is_uniform;
  bool is_contiguous;
};

template <typename Address>
void locate(Warp& warp, const Op& op, Mask lanes, Access access, Located<Address>& found) {
  const Lanes<Address>& bases = warp.lanes<Address>(op.r[0]);
  const int first_lane = std::countr_zero(lanes);
  const Address first = bases[first_lane];
  const auto displacement = static_cast<Address>(op.value);
  const Window window = sizeof(Address) == 4 ? shared_window(warp, static_cast<Address>(first + displacement))
                                             : window_at(warp, op.space, first + displacement, access, first_lane);
  const auto bytes = static_cast<Address>(op.bytes * op.count);
  const auto shift = static_cast<Address>(displacement - window.address);
  const auto last = static_cast<Address>(window.size - bytes);
  // Three questions are answered in one pass, each in its own bit.
  Address answers = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const Address base = has_lane(lanes, lane) ? bases[lane] : first;
    found.offsets[lane] = base + shift;
    const bool is_bad = (static_cast<Address>(base + shift) > last) | (((base + displacement) & (bytes - 1)) != 0);
    answers |=
        (is_bad ? Address{1} : 0) | (base != first ? Address{2} : 0) |
        (base != static_cast<Address>(first + (static_cast<std::uint32_t>(lane) * static_cast<std::uint32_t>(bytes)))
             ? Address{4}
             : 0);
  }
  found.host = (answers & 1U) == 0 && window.size >= bytes ? window.host : nullptr;
  found.is_uniform = (answers & 2U) == 0 && window.lane_stride == 0;
  found.is_contiguous = (answers & 4U) == 0 && window.lane_stride == 0 && op.count == 1 && lanes == kAllLanes;
  if (window.lane_stride == 0) return;
  for (int lane = 0; lane < kWarpSize; ++lane) found.offsets[lane] += static_cast<Address>(window.lane_stride * lane);
}

template <typename Address, typename Element>
struct Load {
  static void run(Warp& warp, const Op& op, Mask lanes) {
    Located<Address> found;
    locate(warp, op, lanes, Access::kRead, found);
    if (found.host == nullptr) [[unlikely]] {
      access_each_lane(warp, op, lanes, Access::kRead);
      return;
    }
    for (std::size_t i = 0; i < op.count; ++i) {
      Lanes<Stored<Element>>& result = warp.lanes<Stored<Element>>(op.r[i + 1]);
      const std::byte* host = found.host + (i * sizeof(Element));
      const std::byte* first = host + found.offsets[0];
      if (found.is_uniform) {
        write_lanes(result, lanes, [value = read_as<Element>(first)](int) { return value; });
      } else if (found.is_contiguous) {
        write_lanes(result, kAllLanes, [&](int lane) { return read_as<Element>(first + (lane * sizeof(Element))); });
      } else {
        write_lanes(result, lanes, [&](int lane) { return read_as<Element>(host + found.offsets[lane]); });
      }
    }
  }
};

template <typename Address, typename Element>
struct Store {
  static void run(Warp& warp, const Op& op, Mask lanes) {
    Located<Address> found;
    locate(warp, op, lanes, Access::kWrite, found);
    if (found.host == nullptr) [[unlikely]] {
      access_each_lane(warp, op, lanes, Access::kWrite);
      return;
    }
    for (std::size_t i = 0; i < op.count; ++i) {
      const Lanes<Stored<Element>>& values = warp.lanes<Stored<Element>>(op.r[i + 1]);
      std::byte* host = found.host + (i * sizeof(Element));
      if (found.is_contiguous && sizeof(Element) >= 4) {
        std::memcpy(host + found.offsets[0], values.data(), sizeof(values));
      } else {
        for_lanes(lanes, [&](int lane) { std::memcpy(host + found.offsets[lane], &values[lane], sizeof(Element)); });
      }
    }
  }
};

/// A kernel's parameter at a fixed place, which the decoder has checked.
template <typename Element>
struct LoadParameter {
  static void run(Warp& warp, const Op& op, Mask lanes) {
    const auto value = read_as<Element>(warp.grid().parameters.data() + op.value);
    write_lanes(warp.lanes<Element>(op.r[1]), lanes, [&](int) { return value; });
  }
};

template <template <typename, typename> typename Body, typename Address>
Handler handler_for(int bytes) {
  switch (bytes) {
    case 1: return vectorized<Body<Address, std::uint8_t>>();
    case 2: return vectorized<Body<Address, std::uint16_t>>();
    case 4: return vectorized<Body<Address, std::uint32_t>>();
    default: return vectorized<Body<Address, Word>>();
  }
}

template <template <typename, typename> typename Body>
Handler handler_for(Space space, int bytes) {
  return space == Space::kShared ? handler_for<Body, std::uint32_t>(bytes) : handler_for<Body, Word>(bytes);
}

/// A GPU moves a vector in one piece, and libraries rely on that to publish a value together with its flag.
const Op* run_indivisibly(Warp& warp, const Op& op, Mask lanes) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return op.detail->inner(warp, op, lanes);
}

void emit_accesses(Decoder& d, Handler handler, const Decoder::Address& address, std::span<const Value> values,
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
  }
}

struct Shape {
  Type type;
  std::size_t count;
};

Shape take_shape(Decoder& d) {
  d.require(d.types().size() == 1 && !d.type().is_predicate());
  take_cache_hints(d, 2);
  const std::size_t count = 1U << (d.take_any({"v2", "v4", "v8"}) + 1);
  return d.type().bits == 128 ? Shape{kB64, 2 * count} : Shape{d.type(), count};
}

bool is_fixed_parameter(Decoder& d, const Decoder::Address& address, Shape shape) {
  const auto bytes = static_cast<Word>(shape.type.bytes());
  return address.space == Space::kParam && address.base.reg == d.constant(0, kB64).reg && shape.count == 1 &&
         bytes >= 4 && address.offset < d.kernel().parameter_bytes &&
         address.offset + bytes <= d.kernel().parameter_bytes;
}

void decode_ld(Decoder& d) {
  const Shape shape = take_shape(d);
  const bool skips_cache = d.take("cv");
  const bool is_ordered = take_memory_order(d) || skips_cache;
  const Decoder::Address address = d.address(d.operand(1), d.take_space());
  const int bytes = shape.type.bytes();
  std::vector<Value> values;
  // A load fills the upper bits with zeros, so only a signed type needs more done.
  for (const ptx::Operand& part : d.parts(d.operand(0), shape.count))
    values.push_back(d.target(part, bytes < 4 && !shape.type.is_signed() ? kB32 : shape.type));
  Handler handler = handler_for<Load>(address.space, bytes);
  if (is_fixed_parameter(d, address, shape))
    handler = bytes == 8 ? vectorized<LoadParameter<Word>>() : vectorized<LoadParameter<std::uint32_t>>();
  emit_accesses(d, handler, address, values, bytes, is_ordered);
  d.kernel().ops.back().polls = is_ordered;
}

void decode_st(Decoder& d) {
  const Shape shape = take_shape(d);
  const bool is_ordered = take_memory_order(d);
  const Decoder::Address address = d.address(d.operand(0), d.take_space());
  std::vector<Value> values;
  for (const ptx::Operand& part : d.parts(d.operand(1), shape.count)) values.push_back(d.source(part, shape.type));
  emit_accesses(d, handler_for<Store>(address.space, shape.type.bytes()), address, values, shape.type.bytes(),
                is_ordered);
}

void ignore_operands(Decoder& d) {
  if (d.operand_count() > 0) d.operand(d.operand_count() - 1);
}

/// An asynchronous copy may end at any time before it is waited for, and here it ends at once.
void decode_cp(Decoder& d) {
  d.require(d.take("async"));
  if (d.take_any({"commit_group", "wait_group", "wait_all"}) >= 0) {
    ignore_operands(d);
    return;
  }
  if (d.take("mbarrier")) {
    decode_copy_arrival(d);
    return;
  }
  const std::size_t operands =
      d.operand_count() - static_cast<std::size_t>(d.instruction().opcode.find("cache_hint") != std::string::npos);
  take_cache_hints(d, 3);
  d.require(d.take_space() == Space::kShared && d.take_space() == Space::kGlobal);
  const Decoder::Address to = d.address(d.operand(0), Space::kShared);
  const Decoder::Address from = d.address(d.operand(1), Space::kGlobal);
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

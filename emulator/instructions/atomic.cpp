// Atomic operations and fences.
#include <algorithm>

#include "emulator/instructions/float_formats.h"
#include "emulator/instructions/memory_order.h"
#include "emulator/instructions/table.h"
#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {
namespace {

enum class Operation : std::uint8_t {
  kAdd,
  kMin,
  kMax,
  kAnd,
  kOr,
  kXor,
  kIncrement,
  kDecrement,
  kExchange,
  kCompareAndSwap
};

struct Update {
  Operation operation;
  Type type;

  [[nodiscard]] Word on_floats(Word old, Word operand, bool is_global) const {
    if (type == kF64) return std::bit_cast<Word>(std::bit_cast<double>(old) + std::bit_cast<double>(operand));
    // Only the adder for floats in global memory flushes subnormal numbers.
    const auto flushed = [&](Word bits) { return type == kF32 && is_global ? flush_to_zero(bits, type) : bits; };
    Word packed = 0;
    for (int shift = 0; shift < 8 * type.bytes(); shift += type.bits) {
      const double a = to_double(flushed(old >> shift), type.element());
      const double b = to_double(flushed(operand >> shift), type.element());
      const double extreme = operation == Operation::kMax ? extreme_of<true>(a, b) : extreme_of<false>(a, b);
      packed |= flushed(from_double(operation == Operation::kAdd ? sum_rounded_to_odd(a, b) : extreme, type.element()))
                << shift;
    }
    return packed;
  }

  [[nodiscard]] Word operator()(Word old, Word operand, Word replacement, bool is_global) const {
    if (type.is_float() && operation <= Operation::kMax) return on_floats(old, operand, is_global);
    const bool is_less = type.is_signed()
                             ? static_cast<std::int64_t>(extend(old, type)) < static_cast<std::int64_t>(operand)
                             : old < operand;
    switch (operation) {
      case Operation::kAdd: return old + operand;
      case Operation::kMin: return is_less ? old : operand;
      case Operation::kMax: return is_less ? operand : old;
      case Operation::kAnd: return old & operand;
      case Operation::kOr: return old | operand;
      case Operation::kXor: return old ^ operand;
      case Operation::kIncrement: return old >= operand ? 0 : old + 1;
      case Operation::kDecrement: return old == 0 || old > operand ? operand : old - 1;
      case Operation::kExchange: return operand;
      default: return extend(old, type) == operand ? replacement : old;
    }
  }
};

/// Returns the value before.
template <typename T>
T update_with(std::byte* host, bool is_global, const auto& updated) {
  // Only one of the host's threads runs a block, so shared memory needs no atomic instruction.
  const std::atomic_ref<T> place(*reinterpret_cast<T*>(host));
  T old = place.load(std::memory_order_relaxed);
  if (!is_global) place.store(updated(old), std::memory_order_relaxed);
  while (is_global && !place.compare_exchange_weak(old, updated(old))) {
  }
  return old;
}

template <typename T>
Word update_at(std::byte* host, const Update& update, Word operand, Word replacement, bool is_global) {
  return update_with<T>(host, is_global,
                        [&](T old) { return static_cast<T>(update(old, operand, replacement, is_global)); });
}

struct Element {
  Value result;
  Value operand;
  Value replacement;
};

/// Most atomics add to words of 4 bytes in one array. This does those lanes, and returns any that are left.
template <bool IsFloat>
Mask add_words(Warp& warp, Mask lanes, const Address& address, const Element& element) {
  const Word first = address.of(warp, std::countr_zero(lanes));
  const ArraySpan array = find_array(warp, address.space, first, Access::kAtomic, std::countr_zero(lanes));
  const bool is_shared_with_other_cores = is_global(address.space, first);
  for (; lanes != 0 && array.size >= 4 && array.lane_stride == 0 && array.address % 4 == 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const Word offset = address.of(warp, lane) - array.address;
    if (offset > array.size - 4 || offset % 4 != 0) break;
    const std::uint32_t operand = warp.lanes<std::uint32_t>(element.operand)[lane];
    warp.lanes<std::uint32_t>(element.result)[lane] =
        update_with<std::uint32_t>(array.host + offset, is_shared_with_other_cores, [&](std::uint32_t old) {
          if constexpr (!IsFloat) return old + operand;
          const float sum = std::bit_cast<float>(old) + std::bit_cast<float>(operand);
          // If the sum is far above the subnormal numbers, flushing an operand to zero would not have changed it.
          const bool is_usual = std::abs(sum) > 0x1p-100F;
          return is_usual ? std::bit_cast<std::uint32_t>(sum)
                          : static_cast<std::uint32_t>(
                                Update{Operation::kAdd, kF32}(old, operand, 0, is_shared_with_other_cores));
        });
  }
  return lanes;
}

void run_atomic(Warp& warp, Mask lanes, const Address& address, const Update& update,
                std::span<const Element> elements) {
  const auto bytes = static_cast<Word>(update.type.bytes());
  if (update.operation == Operation::kAdd && update.type.bits == 32 && elements.size() == 1)
    lanes = (update.type == kF32 ? add_words<true> : add_words<false>)(warp, lanes, address, elements[0]);
  const auto apply = std::array{update_at<std::uint16_t>, update_at<std::uint32_t>, update_at<Word>}.at(bytes / 4);
  for_lanes(lanes, [&](int lane) {
    const Word where = address.of(warp, lane);
    std::byte* host = host_address(warp, address.space, where, bytes * elements.size(), bytes * elements.size(),
                                   Access::kAtomic, lane);
    for (const Element& element : elements) {
      const Word old = apply(std::exchange(host, host + bytes), update, warp.read(element.operand, lane),
                             warp.read(element.replacement, lane), is_global(address.space, where));
      warp.write(element.result, lane, old);
    }
  });
}

bool is_read(const Decoder& d, const ptx::Operand& result) {
  return result.kind == ptx::Operand::Kind::kRegister && d.function().registers().is_read[result.index];
}

/// `red` is an `atom` with no result.
void decode_atomic(Decoder& d) {
  const Update update{
      static_cast<Operation>(d.take_one({"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"})),
      d.type()};
  d.require(update.type.bytes() >= 2 && (update.type != kF64 || update.operation == Operation::kAdd));
  const std::size_t first = d.name() == "atom" ? 1 : 0;
  const bool swaps = update.operation == Operation::kCompareAndSwap;
  d.take("noftz");
  take_memory_order(d);
  take_cache_hints(d, first + 2);
  const std::size_t count = 1U << (d.take_any({"v2", "v4", "v8"}) + 1);
  const Address address = d.address(d.operand(first), d.take_space());
  std::vector<Element> elements;
  bool is_observed = false;
  for (std::size_t i = 0; i < count; ++i) {
    const Value operand = d.source(d.parts(d.operand(first + 1), count)[i], update.type);
    const ptx::Operand result = first == 1 ? d.parts(d.operand(0), count)[i] : ptx::Operand();
    elements.push_back({d.target(result, update.type), operand, swaps ? d.source(first + 2, update.type) : operand});
    is_observed = is_observed || is_read(d, result);
  }
  // An integer sum or maximum is the same in any order. So it waits for the block's turn only if something else in the
  // kernel already makes blocks take turns.
  const bool needs_order = d.kernel().depends_on_order;
  emit_take_turn(d, address);
  if (!is_observed && update.type.is_integer() && update.operation <= Operation::kXor)
    d.kernel().depends_on_order = needs_order;
  d.emit_action([=](Warp& warp, Mask lanes) { run_atomic(warp, lanes, address, update, elements); }).polls =
      is_observed;
  AccessForm form{address, Access::kAtomic, static_cast<Word>(update.type.bytes())};
  for (const Element& element : elements) form.elements.push_back(element.operand);
  d.make_main(form);
}

void decode_fence(Decoder& d) {
  d.take("gl");
  take_memory_order(d);
  if (d.take("proxy")) {
    d.take_any({"alias", "async"});
    d.take_space();
    return;
  }
  emit_take_turn(d);
  // A loop with a fence in it reads memory anew each time, so it may be waiting for another thread.
  d.emit_action([](Warp&, Mask) { std::atomic_thread_fence(std::memory_order_seq_cst); }).polls = true;
  d.make_main();
}

}  // namespace

Family atomic_instructions() {
  return {{"atom", decode_atomic, kValues},
          {"red", decode_atomic, kValues},
          {"fence", decode_fence},
          {"membar", decode_fence}};
}

}  // namespace kernelscope::emulator

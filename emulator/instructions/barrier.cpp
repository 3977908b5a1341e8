// __syncthreads and its relatives, and the barriers in shared memory that cuda::barrier uses.
#include "emulator/instructions/memory_order.h"
#include "emulator/instructions/table.h"
#include "emulator/instructions/warp_level.h"
#include "emulator/machine/addressing.h"

namespace kernelscope::emulator {
namespace {

const Op* wait_at_barrier(Warp& warp, const Op& op, Mask lanes) { return warp.wait_at_barrier(op, lanes); }

void decode_bar(Decoder& d) {
  if (d.take("warp")) {
    decode_warp_barrier(d);
    return;
  }
  d.function().last_shared_access_wrote.reset();
  d.take("cta");
  d.take("aligned");
  const int form = d.take_one({"sync", "arrive", "red"});
  const auto kind = static_cast<BarrierKind>(form < 2 ? form : 2 + d.take_one({"popc", "and", "or"}));
  const bool reduces = kind >= BarrierKind::kCount;
  const std::size_t first = reduces ? 1 : 0;
  const Value number = d.source(first, kU32);
  const Value threads = d.operand_count() > (2 * first) + 1 ? d.source(first + 1, kU32) : d.constant(0);
  const Reg predicate = reduces ? d.source(d.operand_count() - 1, kPredicate).reg : kAlways;
  const Reg result = reduces ? d.target(kind == BarrierKind::kCount ? kU32 : kPredicate).reg : kAlways;
  d.emit(wait_at_barrier, {result, number, threads, predicate}, static_cast<Word>(kind));
  d.make_main();
}

/// An mbarrier object. PTX does not specify the layout of its 8 bytes, except that CUDA's own headers read the phase
/// from the top bit.
struct Mbarrier {
  static constexpr Word kCounts = (1U << 21U) - 1;

  Word expected : 21;
  Word pending : 21;
  Word pending_bytes : 21;  // of bulk copies; they may be delivered before they are announced, so this wraps round
  Word phase : 1;

  /// Returns the state before, which is the token that a thread later waits with.
  Word arrive(Word count, Word announced_bytes = 0) {
    const auto before = std::bit_cast<Word>(*this);
    pending = (pending - count) & kCounts;
    pending_bytes = (pending_bytes + announced_bytes) & kCounts;
    if (pending == 0 && pending_bytes == 0) *this = {expected, expected, 0, phase == 0};
    return before;
  }
};

/// `act` gets the barrier and the lane's value, and returns the lane's result.
Op& emit_on_barrier(Decoder& d, std::size_t barrier_operand, Value result, Value value, Word (*act)(Mbarrier&, Word),
                    std::optional<Space> space = {}) {
  const Address address = d.address(d.operand(barrier_operand), space ? *space : d.take_space());
  return d.emit_action([=](Warp& warp, Mask lanes) {
    for_lanes(lanes, [&](int lane) {
      std::byte* host = host_address(warp, address.space, address.of(warp, lane), 8, 8, Access::kAtomic, lane);
      warp.write(result, lane, act(*reinterpret_cast<Mbarrier*>(host), warp.read(value, lane)));
    });
  });
}

Word deliver(Mbarrier& barrier, Word bytes) { return barrier.arrive(0, -bytes); }

void decode_arrival(Decoder& d, bool drops_out) {
  d.take("noComplete");
  const Value count = d.operand_count() > 2 ? d.source(2, kU32) : d.constant(1);
  Word (*arrive)(Mbarrier&, Word) = [](Mbarrier& barrier, Word by) { return barrier.arrive(by); };
  if (drops_out) {
    arrive = [](Mbarrier& barrier, Word by) {
      barrier.expected = (barrier.expected - by) & Mbarrier::kCounts;
      return barrier.arrive(by);
    };
  } else if (d.take("expect_tx")) {
    arrive = [](Mbarrier& barrier, Word bytes) { return barrier.arrive(1, bytes); };
  }
  emit_on_barrier(d, 1, d.target(kB64), count, arrive);
}

void decode_wait(Decoder& d) {
  const bool by_parity = d.take("parity");
  d.operand(d.operand_count() - 1);  // a hint of how long to wait
  Word (*has_passed)(Mbarrier&, Word) = [](Mbarrier& barrier, Word token) -> Word {
    return barrier.phase != token >> 63U;
  };
  if (by_parity) has_passed = [](Mbarrier& barrier, Word parity) -> Word { return barrier.phase != parity % 2; };
  emit_on_barrier(d, 1, d.target(kPredicate), d.source(2, by_parity ? kU32 : kB64), has_passed).polls = true;
}

void decode_mbarrier(Decoder& d) {
  take_memory_order(d);
  const auto emit_update = [&](Value value, Word (*act)(Mbarrier&, Word)) {
    emit_on_barrier(d, 0, d.temporary(kB64), value, act);
  };
  if (const int arrival = d.take_any({"arrive", "arrive_drop"}); arrival >= 0) {
    decode_arrival(d, arrival == 1);
  } else if (d.take_any({"test_wait", "try_wait"}) >= 0) {
    decode_wait(d);
  } else if (const int setting = d.take_any({"init", "inval"}); setting >= 0) {
    emit_update(setting == 0 ? d.source(1, kU32) : d.constant(0), [](Mbarrier& barrier, Word count) {
      barrier = {count & Mbarrier::kCounts, count & Mbarrier::kCounts, 0, 0};
      return count;
    });
  } else if (d.take("expect_tx")) {
    emit_update(d.source(1, kU32), [](Mbarrier& barrier, Word bytes) { return barrier.arrive(0, bytes); });
  } else if (d.take("complete_tx")) {
    emit_update(d.source(1, kU32), deliver);
  } else {
    d.require(d.take("pending_count"));
    d.emit_scalar(kU32, {kB64},
                  [](const Decoder::Inputs& in) -> Word { return std::bit_cast<Mbarrier>(in[0]).pending; });
  }
}

}  // namespace

void emit_delivery(Decoder& d, std::size_t barrier_operand, Value bytes) {
  emit_on_barrier(d, barrier_operand, d.temporary(kB64), bytes, deliver, Space::kShared);
}

void decode_copy_arrival(Decoder& d) {
  d.require(d.take("arrive"));
  // Without .noinc it first adds one to the arrivals that are pending, and the copies have already ended.
  emit_on_barrier(d, 0, d.temporary(kB64), d.constant(d.take("noinc") ? 1 : 0),
                  [](Mbarrier& barrier, Word by) { return barrier.arrive(by); });
}

Family barrier_instructions() { return {{"bar", decode_bar}, {"barrier", decode_bar}, {"mbarrier", decode_mbarrier}}; }

}  // namespace kernelscope::emulator

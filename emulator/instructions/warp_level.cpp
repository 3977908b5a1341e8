// Shuffles, votes and the like. Op::r has the result, the mask of the lanes that take part, and the value that each
// lane offers to the others; then whatever else the operation needs.
#include "emulator/instructions/warp_level.h"

#include <algorithm>

#include "emulator/instructions/lanewise.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

using std::uint32_t;

const Op* synchronize(Warp& warp, const Op& op, Mask lanes) { return warp.synchronize(op, lanes); }

/// The forms without .sync, from before Volta, wait for nobody.
Value member_mask_of(Decoder& d, std::size_t operand) {
  return d.take("sync") ? d.source(operand, kB32) : d.constant(0);
}

Op& emit_exchange(Decoder& d, Exchange exchange, std::initializer_list<Reg> registers, int bytes = 4) {
  Op& op = d.emit(synchronize, OpDetail{.exchange = exchange}, registers);
  op.bytes = static_cast<std::uint8_t>(bytes);
  d.make_main();
  return op;
}

/// The first result, and the predicate that may follow it.
std::pair<Value, Value> results_of(Decoder& d, Type type) {
  const ptx::Operand& results = d.operand(0);
  if (results.kind != ptx::Operand::Kind::kPair) return {d.target(type), d.temporary(kPredicate)};
  return {d.target(results.parts[0], type), d.target(results.parts[1], kPredicate)};
}

/// The lanes that have come to the operation and that this lane's mask names.
Mask partners_of(const Warp& warp, const Op& op, int lane, Mask present) {
  const Mask members = warp.lanes<Mask>(op.r[1])[lane];
  return members == 0 ? present : members & present;
}

#ifdef __x86_64__
template <typename Body>
[[gnu::flatten, gnu::target("avx2")]] void exchange_with_avx2(Warp& warp, const Op& op, Mask lanes, Mask present,
                                                              const std::byte* values) {
  Body::run(warp, op, lanes, present, values);
}
#endif

/// As vectorized() does for a Handler.
template <typename Body>
Exchange vectorized_exchange() {
#ifdef __x86_64__
  if (vector_unit() != VectorUnit::kPortable) return exchange_with_avx2<Body>;
#endif
  return Body::run;
}

template <Shuffle Mode>
struct Shuffling {
  static void run(Warp& warp, const Op& op, Mask lanes, Mask present, const std::byte* values) {
    const auto& offered = *reinterpret_cast<const Lanes<uint32_t>*>(values);
    alignas(64) Lanes<uint32_t> taken;  // not the result itself, which may be the register that is offered
    const Lanes<int>& distances = warp.lanes<int>(op.r[3]);
    const Lanes<int>& segments = warp.lanes<int>(op.r[4]);
    Mask valid = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const auto [from, is_valid] = shuffle_source(Mode, lane, distances[lane], segments[lane]);
      valid |= kLaneBits[lane] & -static_cast<Mask>(is_valid);
      taken[lane] = offered[from] & -((present >> from) & 1U);  // what an absent lane gives is undefined
    }
    write_lanes(warp.lanes<uint32_t>(op.r[0]), lanes, [&](int lane) { return taken[lane]; });
    warp.set_predicate(op.r[5], lanes, valid);
  }
};

void decode_shfl(Decoder& d) {
  const std::array<Exchange, 4> modes{
      vectorized_exchange<Shuffling<Shuffle::kUp>>(), vectorized_exchange<Shuffling<Shuffle::kDown>>(),
      vectorized_exchange<Shuffling<Shuffle::kButterfly>>(), vectorized_exchange<Shuffling<Shuffle::kIndex>>()};
  const auto [result, is_valid] = results_of(d, kB32);
  emit_exchange(d, modes.at(d.take_one({"up", "down", "bfly", "idx"})),
                {result, member_mask_of(d, 4), d.source(1, kB32), d.source(2, kB32), d.source(3, kB32), is_valid});
}

enum Vote : std::uint8_t { kAll, kAny, kUniform, kBallot };

struct Voting {
  static void run(Warp& warp, const Op& op, Mask lanes, Mask present, const std::byte* values) {
    const Lanes<Mask>& members = warp.lanes<Mask>(op.r[1]);
    Mask truth = 0;
    for (int lane = 0; lane < kWarpSize; ++lane)
      truth |= kLaneBits[lane] & -reinterpret_cast<const uint32_t*>(values)[lane];
    const auto partners = [&](int lane) { return (members[lane] == 0 ? kAllLanes : members[lane]) & present; };
    if (op.value == kBallot) {
      write_lanes(warp.lanes<Mask>(op.r[0]), lanes, [&](int lane) { return truth & partners(lane); });
      return;
    }
    Mask all = 0;
    Mask none = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      all |= kLaneBits[lane] & -static_cast<Mask>((~truth & partners(lane)) == 0);
      none |= kLaneBits[lane] & -static_cast<Mask>((truth & partners(lane)) == 0);
    }
    warp.set_predicate(op.r[0], lanes, std::array{all, ~none, all | none}[op.value]);
  }
};

void decode_vote(Decoder& d) {
  const int mode = d.take_one({"all", "any", "uni", "ballot"});
  const Value offered = d.temporary(kB32);
  d.emit(lanewise<uint32_t(bool)>(std::identity()), {offered, d.source(1, kPredicate)});
  emit_exchange(d, vectorized_exchange<Voting>(),
                {d.target(mode == kBallot ? kB32 : kPredicate), member_mask_of(d, 2), offered})
      .value = mode;
}

template <typename T>
void match(Warp& warp, const Op& op, Mask lanes, Mask present, const std::byte* values) {
  const Lanes<T> offered = *reinterpret_cast<const Lanes<T>*>(values);  // a copy, since the result may replace it
  for_lanes(lanes, [&](int lane) {
    const Mask partners = partners_of(warp, op, lane, present);
    Mask equal = 0;
    for (int other = 0; other < kWarpSize; ++other)
      equal |= offered[other] == offered[lane] ? kLaneBits[other] & partners : 0;
    warp.write({op.r[0], kB32}, lane, op.value == kAny || equal == partners ? equal : 0);
    warp.write({op.r[3], kPredicate}, lane, equal == partners);
  });
}

void decode_match(Decoder& d) {
  const Type type = d.type().is_wide() ? kB64 : kB32;
  const int mode = d.take_one({"all", "any"});
  const auto [result, all_match] = results_of(d, kB32);
  emit_exchange(d, type.is_wide() ? match<Word> : match<uint32_t>,
                {result, member_mask_of(d, 2), d.source(1, type), all_match}, type.bytes())
      .value = mode;
}

/// Op::value is the operation's place in decode_redux's list, and Op::count is 1 for a signed type.
void reduce(Warp& warp, const Op& op, Mask lanes, Mask present, const std::byte* values) {
  const Lanes<uint32_t> offered = *reinterpret_cast<const Lanes<uint32_t>*>(values);
  const uint32_t sign = op.count != 0 ? 1U << 31U : 0;  // flipping it makes signed values compare as unsigned ones
  Mask done_for = 0;
  uint32_t total = 0;
  for_lanes(lanes, [&](int lane) {
    if (const Mask partners = partners_of(warp, op, lane, present);
        std::exchange(done_for, partners) != partners && partners != 0) {
      total = offered[std::countr_zero(partners)];
      for_lanes(partners & (partners - 1), [&](int other) {
        const uint32_t value = offered[other];
        total = std::array{total + value,
                           std::min(total ^ sign, value ^ sign) ^ sign,
                           std::max(total ^ sign, value ^ sign) ^ sign,
                           total & value,
                           total | value,
                           total ^ value}[op.value];
      });
    }
    warp.lanes<uint32_t>(op.r[0])[lane] = total;
  });
}

void decode_redux(Decoder& d) {
  const int operation = d.take_one({"add", "min", "max", "and", "or", "xor"});
  Op& op = emit_exchange(d, reduce, {d.target(kB32), member_mask_of(d, 2), d.source(1, kB32)});
  op.value = operation;
  op.count = d.type().is_signed() ? 1 : 0;
}

void elect(Warp& warp, const Op& op, Mask lanes, Mask present, const std::byte* /*values*/) {
  for_lanes(lanes, [&](int lane) {
    const int leader = std::countr_zero(partners_of(warp, op, lane, present));
    warp.write({op.r[0], kB32}, lane, leader);
    warp.write({op.r[3], kPredicate}, lane, leader == lane);
  });
}

void decode_elect(Decoder& d) {
  const auto [leader, is_leader] = results_of(d, kB32);
  emit_exchange(d, elect, {leader, member_mask_of(d, 1), d.constant(0), is_leader});
}

void decode_activemask(Decoder& d) {
  d.emit_action([result = d.target(kB32)](Warp& warp, Mask lanes) {
    write_lanes(warp.lanes<Mask>(result), lanes, [&](int) { return lanes; });
  });
}

}  // namespace

void decode_warp_barrier(Decoder& d) {
  emit_exchange(d, [](Warp&, const Op&, Mask, Mask, const std::byte*) {},
                {kAlways, member_mask_of(d, 0), d.constant(0)});
}

void emit_for_whole_warp(Decoder& d, std::function<void(Warp&, Mask)> action) {
  d.require(d.take("sync") && d.take("aligned"));
  d.emit(synchronize, OpDetail{.action = std::move(action)}, {kAlways, d.constant(kAllLanes), d.constant(0)});
  d.make_main();
}

Family warp_instructions() {
  return {{"shfl", decode_shfl, kIntegers},
          {"vote", decode_vote, kIntegers | kPredicates},
          {"match", decode_match, kIntegers},
          {"redux", decode_redux, kIntegers},
          {"elect", decode_elect},
          {"activemask", decode_activemask, kIntegers}};
}

}  // namespace kernelscope::emulator

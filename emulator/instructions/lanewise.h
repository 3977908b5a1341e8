// Makes a Handler from a function of one lane's values. The compiler turns the loop over the 32 lanes into a few of the
// host's vector instructions, which is where the emulator's speed comes from.
#pragma once

#include <utility>

#include "emulator/machine/warp.h"

namespace kernelscope::emulator {

inline constexpr Lanes<Mask> kLaneBits = [] {
  Lanes<Mask> bits{};
  for (int lane = 0; lane < kWarpSize; ++lane) bits[lane] = Mask{1} << lane;
  return bits;
}();

template <typename T>
inline constexpr Lanes<T> kLaneNumbers = [] {
  Lanes<T> numbers{};
  for (int lane = 0; lane < kWarpSize; ++lane) numbers[lane] = lane;
  return numbers;
}();

/// This uses a table and not a shift, so that it also vectorises on processors that cannot shift each element of a
/// vector by a different count.
inline bool has_lane(Mask lanes, int lane) { return (lanes & kLaneBits[lane]) != 0; }

/// Sets `result[lane]` to `compute(lane)` for each of `lanes`. So that the loop vectorises, `compute` is called for all
/// 32 lanes, and must be harmless for any values. It may read `result`, but only its own lane of it.
template <typename T>
void write_lanes(Lanes<T>& result, Mask lanes, const auto& compute) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, Word>;
  T* values = result.data();
  if (lanes == kAllLanes) {
#pragma GCC ivdep
    for (int lane = 0; lane < kWarpSize; ++lane) values[lane] = static_cast<T>(compute(lane));
    return;
  }
#pragma GCC ivdep
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const Bits chosen = -static_cast<Bits>(has_lane(lanes, lane));
    const auto computed = std::bit_cast<Bits>(static_cast<T>(compute(lane)));
    values[lane] = std::bit_cast<T>((computed & chosen) | (std::bit_cast<Bits>(values[lane]) & ~chosen));
  }
}

// Each body is compiled three times, and the best that the processor can run is chosen when a kernel is decoded.
template <typename Body>
[[gnu::flatten]] const Op* run_portably(Warp& warp, const Op& op, Mask lanes) {
  Body::run(warp, op, lanes);
  return &op + 1;
}

#ifdef __x86_64__
template <typename Body>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] const Op* run_with_avx2(Warp& warp, const Op& op, Mask lanes) {
  Body::run(warp, op, lanes);
  return &op + 1;
}

template <typename Body>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma,bmi,bmi2")]] const Op* run_with_avx512(Warp& warp,
                                                                                                           const Op& op,
                                                                                                           Mask lanes) {
  Body::run(warp, op, lanes);
  return &op + 1;
}
#endif

/// The same for an ordinary function, where the choice is made when the program is loaded.
#ifdef __x86_64__
#define KS_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define KS_VECTORIZED
#endif

enum class VectorUnit : std::uint8_t { kPortable, kAvx2, kAvx512 };
/// The best that the processor has. Tests lower it, to try the others.
VectorUnit& vector_unit();

/// `Body` has a `static void run(Warp&, const Op&, Mask)`.
template <typename Body>
Handler vectorized() {
#ifdef __x86_64__
  if (vector_unit() == VectorUnit::kAvx512) return run_with_avx512<Body>;
  if (vector_unit() == VectorUnit::kAvx2) return run_with_avx2<Body>;
#endif
  return run_portably<Body>;
}

template <typename T>
struct LaneReader {
  LaneReader(const Warp& warp, Reg reg) : values(warp.lanes<T>(reg).data()) {}
  T operator[](int lane) const { return values[lane]; }
  const T* values;
};

template <>
struct LaneReader<bool> {
  LaneReader(const Warp& warp, Reg reg) : truth(warp.predicate(reg)) {}
  bool operator[](int lane) const { return has_lane(truth, lane); }
  Mask truth;
};

template <typename Signature, typename Function>
struct Lanewise;

template <typename Result, typename... Source, typename Function>
struct Lanewise<Result(Source...), Function> {
  static void run(Warp& warp, const Op& op, Mask lanes) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      apply(warp, op, lanes, LaneReader<Source>(warp, op.r[Index + 1])...);
    }(std::index_sequence_for<Source...>());
  }

  static void apply(Warp& warp, const Op& op, Mask lanes, LaneReader<Source>... sources) {
    if constexpr (std::is_same_v<Result, bool>) {
      Mask truth = 0;
      for (int lane = 0; lane < kWarpSize; ++lane)
        truth |= kLaneBits[lane] & -static_cast<Mask>(Function()(sources[lane]...));
      warp.set_predicate(op.r[0], lanes, truth ^ static_cast<Mask>(op.value));
    } else {
      write_lanes(warp.lanes<Result>(op.r[0]), lanes,
                  [&](int lane) { return static_cast<Result>(Function()(sources[lane]...)); });
    }
  }
};

/// The signature gives the types of the result and the sources, which are Op::r in that order. A `bool` is a predicate,
/// and a result of that type is flipped where Op::value has ones. The function must capture nothing.
template <typename Signature, typename Function>
Handler lanewise(Function /*function*/) {
  return vectorized<Lanewise<Signature, Function>>();
}

/// Truth tables for combine_predicates: bit (a + 2 b) is the result for the sources a and b.
enum TruthTable : std::uint8_t {
  kFirst = 0b1010,
  kNotFirst = 0b0101,
  kBoth = 0b1000,
  kEither = 0b1110,
  kJustOne = 0b0110
};

/// Op::value is the truth table.
const Op* combine_predicates(Warp& warp, const Op& op, Mask lanes);

}  // namespace kernelscope::emulator

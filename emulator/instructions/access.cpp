// The lanes of a warp nearly always use one array. So the array is looked up once, for the first lane, and vector code
// checks the others against it. Only if that fails is each lane looked at alone.
#include "emulator/instructions/access.h"

#include <algorithm>

#include "emulator/instructions/lanewise.h"

namespace kernelscope::emulator {
namespace {

using std::uint32_t;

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
  const Value base{op.r[0], op.space == Space::kShared ? kB32 : kB64};
  const Word bytes = Word{op.bytes} * op.count;
  for_lanes(lanes, [&](int lane) {
    std::byte* host =
        host_address(warp, op.space, extend(warp.read(base, lane) + op.value, base.type), bytes, bytes, access, lane);
    for (std::size_t i = 1; i <= op.count; ++i, host += op.bytes) {
      Word bits = access == Access::kRead ? 0 : warp.read({op.r[i], type}, lane);
      access == Access::kRead ? std::memcpy(&bits, host, op.bytes) : std::memcpy(host, &bits, op.bytes);
      if (access == Access::kRead) warp.write({op.r[i], type}, lane, bits);
    }
  });
}

/// Blocks are often 16 threads wide, so each half of the warp may follow the pattern from an address of its own.
constexpr int kHalf = kWarpSize / 2;

enum class Pattern : std::uint8_t {
  kUnchecked,   // some lane is outside the array, or misaligned
  kUniform,     // every lane of a half has the first one's address
  kContiguous,  // each lane's bytes follow those of the lane before
  kScattered,
};

struct Located {
  /// If scattered. A lane outside the mask gets the first lane's, so all are safe to read.
  alignas(64) Lanes<uint32_t> offsets;
  std::byte* host;                   // what the offsets count from
  std::array<std::byte*, 2> halves;  // otherwise, the bytes of each half's first lane
};

template <typename Address>
Pattern pattern_of(const Lanes<Address>& bases, int log2_bytes) {
  Address spread = 0;
  Address gaps = 0;
#pragma GCC unroll 1  // if it were unrolled early, this short loop would not be vectorised
  for (int lane = 0; lane < kHalf; ++lane) {
    const Address low = bases[lane] - bases[0];
    const Address high = bases[kHalf + lane] - bases[kHalf];
    const Address step = kLaneNumbers<Address>[lane] << log2_bytes;
    spread |= low | high;
    gaps |= (low ^ step) | (high ^ step);
  }
  if (gaps == 0) return Pattern::kContiguous;
  return spread == 0 ? Pattern::kUniform : Pattern::kScattered;
}

template <typename Address>
Pattern locate(Warp& warp, const Op& op, Mask lanes, Access access, Located& found) {
  const Lanes<Address>& bases = warp.lanes<Address>(op.r[0]);
  const int first_lane = std::countr_zero(lanes);
  const Address first = bases[first_lane];
  const auto address = static_cast<Address>(first + op.value);
  const ArraySpan array =
      sizeof(Address) == 4 ? find_shared_array(warp, address) : find_array(warp, op.space, address, access, first_lane);
  const uint32_t bytes = op.bytes * op.count;
  const Word offset = address - array.address;
  const auto fits = [&](Word start, Word length) {
    return start < array.size && array.size - start >= length && (start & (bytes - 1)) == 0;
  };
  if (!fits(offset, bytes) || (address & (bytes - 1)) != 0) return Pattern::kUnchecked;

  if (lanes == kAllLanes && array.lane_stride == 0) {
    const Pattern pattern = pattern_of(bases, std::countr_zero(bytes));
    const Word length = pattern == Pattern::kUniform ? bytes : kHalf * bytes;
    const Word second = static_cast<Address>(bases[kHalf] + op.value) - array.address;
    if (pattern != Pattern::kScattered && fits(offset, length) && fits(second, length)) {
      found.halves = {array.host + offset, array.host + second};
      return pattern;
    }
  }

  // Offsets of 32 bits are quicker, so in a huge array they count from somewhere before the first lane.
  const Word skipped = offset - std::min<Word>(offset, Word{1} << 31U);
  const auto shift = static_cast<Address>(offset - skipped - first);
  Address all_bits = 0;
  uint32_t largest = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const Address own = first + ((bases[lane] - first) & -static_cast<Address>(has_lane(lanes, lane)));
    all_bits |= ((own + shift) & ~Address{0xFFFFFFFF}) | ((own - first) & (bytes - 1));
    found.offsets[lane] = static_cast<uint32_t>(own + shift);
    largest = std::max(largest, static_cast<uint32_t>(own + shift));
  }
  if (all_bits != 0 || largest > array.size - skipped - bytes) return Pattern::kUnchecked;
  if (const auto stride = static_cast<uint32_t>(array.lane_stride); stride != 0) {
    for (int lane = 0; lane < kWarpSize; ++lane) found.offsets[lane] += stride * kLaneNumbers<uint32_t>[lane];
  }
  found.host = array.host + skipped;
  return Pattern::kScattered;
}

/// Calls `use` with the count of elements as a constant, so that the loops over them unroll.
void with_count(const Op& op, const auto& use) {
  if (op.count == 1) {
    use(std::integral_constant<int, 1>());
  } else {
    op.count == 2 ? use(std::integral_constant<int, 2>()) : use(std::integral_constant<int, 4>());
  }
}

template <typename Element, int Count>
std::array<Stored<Element>*, Count> values_of(Warp& warp, const Op& op) {
  std::array<Stored<Element>*, Count> values{};
  for (int i = 0; i < Count; ++i) values[i] = warp.lanes<Stored<Element>>(op.r[i + 1]).data();
  return values;
}

/// A float4 for each lane is common, and compilers make slow code of it. This transposes eight lanes' values at a time.
void gather_quads(const std::array<uint32_t*, 4>& results, const Located& found) {
#if __has_builtin(__builtin_shufflevector)
  using Four = uint32_t __attribute__((vector_size(16), aligned(4)));
  using Eight = uint32_t __attribute__((vector_size(32), aligned(4)));
  for (int lane = 0; lane < kWarpSize; lane += 8) {
    const auto of = [&](int other) { return reinterpret_cast<const Four*>(found.host + found.offsets[lane + other]); };
    const Eight a = __builtin_shufflevector(*of(0), *of(4), 0, 1, 2, 3, 4, 5, 6, 7);
    const Eight b = __builtin_shufflevector(*of(1), *of(5), 0, 1, 2, 3, 4, 5, 6, 7);
    const Eight c = __builtin_shufflevector(*of(2), *of(6), 0, 1, 2, 3, 4, 5, 6, 7);
    const Eight d = __builtin_shufflevector(*of(3), *of(7), 0, 1, 2, 3, 4, 5, 6, 7);
    const Eight xy_ab = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    const Eight xy_cd = __builtin_shufflevector(c, d, 0, 8, 1, 9, 4, 12, 5, 13);
    const Eight zw_ab = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
    const Eight zw_cd = __builtin_shufflevector(c, d, 2, 10, 3, 11, 6, 14, 7, 15);
    *reinterpret_cast<Eight*>(results[0] + lane) = __builtin_shufflevector(xy_ab, xy_cd, 0, 1, 8, 9, 4, 5, 12, 13);
    *reinterpret_cast<Eight*>(results[1] + lane) = __builtin_shufflevector(xy_ab, xy_cd, 2, 3, 10, 11, 6, 7, 14, 15);
    *reinterpret_cast<Eight*>(results[2] + lane) = __builtin_shufflevector(zw_ab, zw_cd, 0, 1, 8, 9, 4, 5, 12, 13);
    *reinterpret_cast<Eight*>(results[3] + lane) = __builtin_shufflevector(zw_ab, zw_cd, 2, 3, 10, 11, 6, 7, 14, 15);
  }
#else  // GCC 11, which pip often finds on a cluster
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const auto* quad = reinterpret_cast<const uint32_t*>(found.host + found.offsets[lane]);
    for (int i = 0; i < 4; ++i) results[i][lane] = quad[i];
  }
#endif
}

template <typename Address, typename Element>
struct Load {
  static void run(Warp& warp, const Op& op, Mask lanes) {
    Located found;
    const Pattern pattern = locate<Address>(warp, op, lanes, Access::kRead, found);
    if (pattern == Pattern::kUnchecked) {
      access_each_lane(warp, op, lanes, Access::kRead);
      return;
    }
    with_count(op, [&](auto count) {
      const auto results = values_of<Element, count>(warp, op);
      if (pattern == Pattern::kScattered) {
        gather(results, lanes, found);
        return;
      }
      for (int half = 0; half < 2; ++half) {
        pattern == Pattern::kUniform ? deal<0>(results, half * kHalf, found.halves[half])
                                     : deal<count>(results, half * kHalf, found.halves[half]);
      }
    });
  }

  /// Each lane's elements lie together in memory, `Stride` elements after the last lane's, and go to different
  /// registers.
  template <int Stride, std::size_t Count>
  static void deal(const std::array<Stored<Element>*, Count>& results, int first, const std::byte* host) {
    std::array<Stored<Element>, Count> same{};
    for (std::size_t i = 0; i < Count; ++i) same[i] = read_as<Element>(host + (i * sizeof(Element)));
#pragma GCC ivdep
#pragma GCC unroll 1
    for (int lane = 0; lane < kHalf; ++lane) {
      for (std::size_t i = 0; i < Count; ++i)
        results[i][first + lane] =
            Stride == 0 ? same[i] : read_as<Element>(host + (((std::size_t{Stride} * lane) + i) * sizeof(Element)));
    }
  }

  template <std::size_t Count>
  static void gather(const std::array<Stored<Element>*, Count>& results, Mask lanes, const Located& found) {
    const auto take = [&, host = found.host](int lane) {
      const std::byte* own = host + found.offsets[lane];
      for (std::size_t i = 0; i < Count; ++i) results[i][lane] = read_as<Element>(own + (i * sizeof(Element)));
    };
    if (lanes != kAllLanes) {
      for_lanes(lanes, take);
    } else if constexpr (Count == 4 && sizeof(Element) == 4) {
      gather_quads(results, found);
    } else {
#pragma GCC ivdep
      for (int lane = 0; lane < kWarpSize; ++lane) take(lane);
    }
  }
};

template <typename Address, typename Element>
struct Store {
  static void run(Warp& warp, const Op& op, Mask lanes) {
    Located found;
    const Pattern pattern = locate<Address>(warp, op, lanes, Access::kWrite, found);
    if (pattern == Pattern::kUnchecked) {
      access_each_lane(warp, op, lanes, Access::kWrite);
      return;
    }
    with_count(op, [&](auto count) {
      const auto values = values_of<Element, count>(warp, op);
      if (pattern == Pattern::kScattered) {
        for_lanes(lanes, [&, host = found.host](int lane) { store(values, lane, host + found.offsets[lane]); });
        return;
      }
      for (int half = 0; half < 2; ++half) store_half(values, half * kHalf, found.halves[half], pattern);
    });
  }

  template <std::size_t Count>
  static void store(const std::array<Stored<Element>*, Count>& values, int lane, std::byte* host) {
    for (std::size_t i = 0; i < Count; ++i) reinterpret_cast<Element*>(host)[i] = static_cast<Element>(values[i][lane]);
  }

  template <std::size_t Count>
  static void store_half(const std::array<Stored<Element>*, Count>& values, int first, std::byte* host,
                         Pattern pattern) {
    if (pattern == Pattern::kUniform) {
      store(values, first + kHalf - 1, host);  // which lane wins is undefined
      return;
    }
#pragma GCC ivdep
#pragma GCC unroll 1
    for (int lane = 0; lane < kHalf; ++lane) store(values, first + lane, host + (sizeof(Element) * Count * lane));
  }
};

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
    case 4: return vectorized<Body<Address, uint32_t>>();
    default: return vectorized<Body<Address, Word>>();
  }
}

}  // namespace

Handler access_handler(Access access, Space space, int bytes) {
  if (access == Access::kRead)
    return space == Space::kShared ? handler_for<Load, uint32_t>(bytes) : handler_for<Load, Word>(bytes);
  return space == Space::kShared ? handler_for<Store, uint32_t>(bytes) : handler_for<Store, Word>(bytes);
}

Handler parameter_handler(int bytes) {
  return bytes == 8 ? vectorized<LoadParameter<Word>>() : vectorized<LoadParameter<uint32_t>>();
}

}  // namespace kernelscope::emulator

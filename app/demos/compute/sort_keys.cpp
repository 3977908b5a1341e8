#include "app/demos/compute/sort_keys.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "app/core/running_check.h"
#include "app/io/npy.h"
#include "kernels/runtime/random.h"

namespace kernelscope::sort {
namespace {

template <typename T, typename Draw>
TypedArray drawn(char kind, int count, const Draw& draw) {
  TypedArray array{{static_cast<std::size_t>(count)}, kind, sizeof(T), std::string(count * sizeof(T), 0)};
  for (int i = 0; i < count; ++i) {
    const auto value = static_cast<T>(draw(i));
    std::memcpy(&array.bytes[i * sizeof(T)], &value, sizeof(T));
  }
  return array;
}

std::uint64_t ordered_bits(const TypedArray& keys, std::size_t index, Direction direction) {
  const std::uint64_t sign = std::uint64_t{1} << ((8 * keys.width) - 1);
  const std::uint64_t all = sign | (sign - 1);
  std::uint64_t bits = bits_at(keys, index);
  if (keys.kind == 'f') {
    if (std::isnan(value_at(keys, index))) return all;
    bits = bits > sign ? bits ^ all : bits | sign;  // -0 and 0 get the same bits
  }
  if (keys.kind == 'i') bits ^= sign;
  return direction == Direction::kUp ? bits : bits ^ all;
}

bool comes_before(long double first, long double second, Direction direction) {
  if (std::isnan(second)) return !std::isnan(first);
  return direction == Direction::kUp ? first < second : first > second;
}

/// How far the key with the input index `index` is from being allowed to follow the one with the index `earlier`. It is
/// 0 only if the two are in stable order.
double order_error(const TypedArray& keys, Direction direction, std::size_t earlier, std::size_t index) {
  const long double before = value_at(keys, earlier);
  const long double here = value_at(keys, index);
  if (comes_before(before, here, direction)) return 0;
  // Equal keys that have changed places are the smallest possible error.
  constexpr double kMinError = std::numeric_limits<double>::min();
  if (!comes_before(here, before, direction)) return earlier < index ? 0 : kMinError;
  return std::max(static_cast<double>(std::abs(here - before)), kMinError);
}

/// Checks that the pair at `place` has an index from its own run, and the key that the input has at that index.
template <typename Key>
void check_origin(const TypedArray& keys, Direction direction, Pair<Key> pair, std::size_t place, int run,
                  RunningCheck& origins) {
  if (pair.value >= keys.count() || pair.value / run != place / run) {
    const std::size_t first = place - (place % run);
    origins.add(INFINITY, [&] {
      return fmt::format("[{}], has the index {} and should have one from {} to {}", place, pair.value, first,
                         std::min(first + run, keys.count()) - 1);
    });
    return;
  }
  const auto expected = static_cast<Key>(ordered_bits(keys, pair.value, direction));
  origins.add(static_cast<double>(std::max(pair.key, expected) - std::min(pair.key, expected)), [&] {
    return fmt::format("[{}], has the key bits {:#x} and should have {:#x}", place, pair.key, expected);
  });
}

}  // namespace

TypedArray random_keys(Keys keys, int count, std::uint64_t seed) {
  Random random(seed);
  if (keys == Keys::kSmall) return drawn<std::uint32_t>('u', count, [&](int) { return random.bits() >> 48U; });
  if (keys == Keys::kInt32) return drawn<std::int32_t>('i', count, [&](int) { return random.bits(); });
  return drawn<double>('f', count, [&](int index) {
    constexpr std::array kOddOnes{0.0, double{NAN}, -0.0};
    return index > 0 && index <= std::ssize(kOddOnes) ? kOddOnes.at(index - 1) : random.uniform() - random.uniform();
  });
}

template <typename Key>
std::vector<Pair<Key>> pairs_of(const TypedArray& keys, Direction direction) {
  std::vector<Pair<Key>> pairs(keys.count());
#pragma omp parallel for
  for (std::size_t i = 0; i < pairs.size(); ++i)
    pairs[i] = {static_cast<Key>(ordered_bits(keys, i, direction)), static_cast<Key>(i)};
  return pairs;
}

std::vector<float> shades_of(const TypedArray& keys) {
  std::vector<float> shades(keys.count());
  long double low = INFINITY;
  long double high = -INFINITY;
  for (std::size_t i = 0; i < shades.size(); ++i) {
    const long double key = value_at(keys, i);
    if (!std::isfinite(key)) continue;
    low = std::min(low, key);
    high = std::max(high, key);
  }
#pragma omp parallel for
  for (std::size_t i = 0; i < shades.size(); ++i) {
    const auto fraction = static_cast<float>((value_at(keys, i) - low) / (high - low));
    shades[i] = std::isnan(fraction) ? 0.5F : std::clamp(fraction, 0.0F, 1.0F);
  }
  return shades;
}

// No reference sort is needed. If every index belongs to its run, and each pair comes strictly after the one before it
// (by key, then by index), then no index can be repeated or missing.
template <typename Key>
void check_runs(const TypedArray& keys, Direction direction, std::span<const Pair<Key>> pairs, int run, Checks& checks,
                int bits) {
  constexpr std::size_t kMaxChecked = 1 << 22;
  if (pairs.size() != keys.count()) {
    checks.expect_within("the number of pairs", 1, 0,
                         fmt::format("it is {} and should be {}", pairs.size(), keys.count()));
    return;
  }
  RunningCheck origins;
  RunningCheck order;
  const auto belongs = [&](std::size_t place) {
    const Key index = pairs[place].value;
    return index < keys.count() && index / run == place / run;
  };
  for (const std::size_t place : checks.pick(pairs.size(), kMaxChecked)) {
    check_origin(keys, direction, pairs[place], place, run, origins);
    if (place % run == 0 || !belongs(place) || !belongs(place - 1)) continue;
    const Key earlier = pairs[place - 1].value;
    const Key index = pairs[place].value;
    const auto low_part = [&](Key of) { return std::pair(ordered_bits(keys, of, direction) % (Key{1} << bits), of); };
    const bool is_whole_key = bits == 8 * sizeof(Key);
    order.add(is_whole_key ? order_error(keys, direction, earlier, index) : low_part(index) <= low_part(earlier), [&] {
      return fmt::format("[{}], is {} (input index {}) and should come before {} (input index {})", place,
                         value_at(keys, index), index, value_at(keys, earlier), earlier);
    });
  }
  origins.report_count("pairs that are not the input's", checks);
  order.report_count("pairs out of stable order", checks);
}

template std::vector<Pair<std::uint32_t>> pairs_of(const TypedArray&, Direction);
template std::vector<Pair<std::uint64_t>> pairs_of(const TypedArray&, Direction);
template void check_runs(const TypedArray&, Direction, std::span<const Pair<std::uint32_t>>, int, Checks&, int);
template void check_runs(const TypedArray&, Direction, std::span<const Pair<std::uint64_t>>, int, Checks&, int);

}  // namespace kernelscope::sort

#include "app/demos/compute/sort_keys.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>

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
    bits = bits > sign ? bits ^ all : bits | sign;  // which makes -0 and 0 one key
  }
  if (keys.kind == 'i') bits ^= sign;
  return direction == Direction::kUp ? bits : bits ^ all;
}

bool comes_before(long double first, long double second, Direction direction) {
  if (std::isnan(second)) return !std::isnan(first);
  return direction == Direction::kUp ? first < second : first > second;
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
    const auto share = static_cast<float>((value_at(keys, i) - low) / (high - low));
    shades[i] = std::isnan(share) ? 0.5F : std::clamp(share, 0.0F, 1.0F);
  }
  return shades;
}

// Indices that stay within their run, and rise strictly in the order that is asked for, cannot repeat or miss any.
template <typename Key>
void check_runs(const TypedArray& keys, Direction direction, std::span<const Pair<Key>> pairs, int run,
                Checks& checks) {
  constexpr std::size_t kMaxChecked = 1 << 22;
  std::size_t strays = pairs.size() != keys.count();
  std::size_t out_of_order = 0;
  std::string first;
  const auto count_wrong = [&](std::size_t& count, std::size_t place) {
    ++count;
    if (first.empty())
      first = fmt::format("the first wrong pair, at [{}], has key bits {:#x} and value {}", place, pairs[place].key,
                          pairs[place].value);
  };
  const auto belongs = [&](std::size_t place) {
    const Key index = pairs[place].value;
    return index < keys.count() && index / run == place / run;
  };
  for (const std::size_t place : checks.pick(pairs.size(), kMaxChecked)) {
    const auto [key, index] = pairs[place];
    if (!belongs(place) || key != static_cast<Key>(ordered_bits(keys, index, direction))) count_wrong(strays, place);
    if (place % run == 0 || !belongs(place) || !belongs(place - 1)) continue;
    const Key earlier = pairs[place - 1].value;
    const long double before = value_at(keys, earlier);
    const long double here = value_at(keys, index);
    if (comes_before(here, before, direction) || (!comes_before(before, here, direction) && earlier >= index))
      count_wrong(out_of_order, place);
  }
  checks.expect_within("pairs that are not the input's", static_cast<double>(strays), 0, first);
  checks.expect_within("pairs out of stable order", static_cast<double>(out_of_order), 0, first);
}

template std::vector<Pair<std::uint32_t>> pairs_of(const TypedArray&, Direction);
template std::vector<Pair<std::uint64_t>> pairs_of(const TypedArray&, Direction);
template void check_runs(const TypedArray&, Direction, std::span<const Pair<std::uint32_t>>, int, Checks&);
template void check_runs(const TypedArray&, Direction, std::span<const Pair<std::uint64_t>>, int, Checks&);

}  // namespace kernelscope::sort

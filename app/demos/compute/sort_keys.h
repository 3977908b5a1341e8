// Generates keys to sort, converts keys to the form that the kernels take, and checks the sorted result.
#pragma once

#include <span>
#include <vector>

#include "app/core/checks.h"
#include "app/io/data.h"
#include "kernels/sort/pass.h"

namespace kernelscope::sort {

enum class Direction : std::uint8_t { kUp, kDown };
enum class Keys : std::uint8_t { kSmall, kInt32, kFloat64 };

/// With kFloat64, the keys include 0, -0 and a NaN.
TypedArray random_keys(Keys keys, int count, std::uint64_t seed);

/// Turns each key into an unsigned number whose ascending order is the order wanted for the keys, with NaN last. The
/// value paired with each key is its index.
template <typename Key>
std::vector<Pair<Key>> pairs_of(const TypedArray& keys, Direction direction);

/// Where each key lies between the lowest and the highest that are finite, from 0 to 1.
std::vector<float> shades_of(const TypedArray& keys);

/// Checks the definition of a stable sort, comparing the keys as numbers: each run of `run` pairs must hold its own
/// part of the input, sorted, with equal keys in their original order. With fewer `bits` than a key has, only that
/// many of its lowest count.
template <typename Key>
void check_runs(const TypedArray& keys, Direction direction, std::span<const Pair<Key>> pairs, int run, Checks& checks,
                int bits = 8 * sizeof(Key));

}  // namespace kernelscope::sort

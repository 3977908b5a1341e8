// The keys of a sort: made up or from a file, as numbers and as the kernels take them.
#pragma once

#include <span>
#include <vector>

#include "app/core/checks.h"
#include "app/io/data.h"
#include "kernels/sort/pass.h"

namespace kernelscope::sort {

enum class Direction : std::uint8_t { kUp, kDown };
enum class Keys : std::uint8_t { kSmall, kInt32, kFloat64 };

/// Those of kFloat64 include zeros of both signs, and a NaN.
TypedArray random_keys(Keys keys, int count, std::uint64_t seed);

/// Each key becomes an unsigned number that sorts upwards as the key should, with NaN last. Its value is its index.
template <typename Key>
std::vector<Pair<Key>> pairs_of(const TypedArray& keys, Direction direction);

/// Where each key lies between the lowest and the highest that are finite, from 0 to 1.
std::vector<float> shades_of(const TypedArray& keys);

/// From the definition, by the keys as numbers: each run of `run` pairs holds its own part of the input, in order,
/// with equal keys as they came.
template <typename Key>
void check_runs(const TypedArray& keys, Direction direction, std::span<const Pair<Key>> pairs, int run, Checks& checks);

}  // namespace kernelscope::sort

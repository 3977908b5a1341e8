// A chaotic orbit amplifies rounding errors, so its exponent differs between precisions. Orbits that the reference
// finds stable must therefore agree one by one, but chaotic ones only on average.
#pragma once

#include "app/core/checks.h"
#include "kernels/lyapunov/lyapunov.h"
#include "kernels/runtime/buffer.h"
#include "kernels/volume/pinhole.h"

namespace kernelscope::lyapunov {

/// In mostly chaotic regions, many orbits take so long to settle that the last bit of a rate decides their exponent.
/// The default cube passes the check even with those orbits included; other settings may not.
enum class Strictness : std::uint8_t { kEveryVoxel, kSkipIllConditioned };

/// Checks the exponents in the first `rows` rows.
void check_exponents(const Orbit& orbit, const RateGrid& grid, Strictness strictness, const Buffer<float>& exponents,
                     int rows, Checks& checks);

/// `pixels` are the first rows of a slice whose pixels have the rates of `grid`.
void check_slice(const Orbit& orbit, const RateGrid& grid, const Pinhole& view, std::span<const Rgba8> pixels,
                 Checks& checks);

}  // namespace kernelscope::lyapunov

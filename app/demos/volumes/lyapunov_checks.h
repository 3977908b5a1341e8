// Chaos makes an exponent differ between precisions. So orbits that the reference finds settled must agree one by one,
// and the chaotic ones on average.
#pragma once

#include "app/core/checks.h"
#include "kernels/lyapunov/lyapunov.h"
#include "kernels/runtime/buffer.h"
#include "kernels/volume/pinhole.h"

namespace kernelscope::lyapunov {

/// Where chaos is plentiful, many an orbit wanders so long before it settles that the last bit of a rate decides
/// its exponent. The default cube meets the bar with those counted; other settings need not.
enum class Strictness : std::uint8_t { kEveryVoxel, kSkipIllConditioned };

/// Of the first `rows`.
void check_exponents(const Orbit& orbit, const RateGrid& grid, Strictness strictness, const Buffer<float>& exponents,
                     int rows, Checks& checks);

/// `pixels` are the first rows of a slice whose pixels have the rates of `grid`.
void check_slice(const Orbit& orbit, const RateGrid& grid, const Pinhole& view, std::span<const Rgba8> pixels,
                 Checks& checks);

}  // namespace kernelscope::lyapunov

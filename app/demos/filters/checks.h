#pragma once

#include <span>

#include "app/core/checks.h"
#include "app/demos/filters/filter_spec.h"
#include "app/demos/filters/input.h"

namespace kernelscope {

/// Compares `result`, which is whole rows from the top without padding, with the reference. With several passes it
/// runs the earlier ones again with the same `kernel`, and compares each with the reference for the one before.
template <typename Pixel>
void check_filter(const FilterSpec<Pixel>& spec, Kernel kernel, const FilterInput<Pixel>& input,
                  std::span<const Pixel> result, Checks& checks);

/// The window gives the fast form only opaque pictures, but a user of the library may give it any. It does not weight
/// colors by alpha as the reference does, so this compares only alpha, after one pass.
void check_fast_alpha(const FilterSpec<Rgba8>& spec, Kernel kernel, const FilterInput<Rgba8>& input, Checks& checks);

}  // namespace kernelscope

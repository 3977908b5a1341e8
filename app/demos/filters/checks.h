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

}  // namespace kernelscope

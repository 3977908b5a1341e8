// NPP's filters, for the benchmark to time beside ours. NPP is large and optional, so it is loaded at run time.
#pragma once

#include "app/demos/filters/filter_spec.h"
#include "kernels/bilateral/bilateral.h"

namespace kernelscope {

/// Loads NPP if the machine has it. Only then may a pass from this file be run.
bool has_npp();

/// A pass is empty for settings that NPP does not take, or would need seconds for.
Pass<Rgba8> npp_box(int radius);
/// With taps out to three sigmas.
Pass<Rgba8> npp_gaussian(double sigma);
/// NPP has no four-channel bilateral filter, so this one treats the rows as RGB.
Pass<Rgba8> npp_bilateral(const Bilateral& bilateral);
/// Computes the gradient in only one of the two directions.
Pass<Grey8> npp_sobel();
/// Writes to a table of its own instead of the job's output.
Pass<Grey8> npp_integral();

}  // namespace kernelscope

// NPP's filters, for the benchmark to time beside ours. Each is empty unless the build has KERNELSCOPE_NPP.
#pragma once

#include "app/demos/filters/filter_spec.h"
#include "kernels/bilateral/bilateral.h"

namespace kernelscope {

Pass<Rgba8> npp_box(int radius);
/// With taps out to three sigmas.
Pass<Rgba8> npp_gaussian(double sigma);
/// NPP has none for four channels, so it takes the rows as RGB.
Pass<Rgba8> npp_bilateral(const Bilateral& bilateral);
/// One of the two directions.
Pass<Grey8> npp_sobel();
/// Into a table of its own, not the job's output.
Pass<Grey8> npp_integral();

}  // namespace kernelscope

#pragma once

#include "kernels/summed_area/summed_area.h"

namespace kernelscope {

template <typename Sum>
void sum_areas_tuned(Device device, ImageView<const Grey8> in, ImageView<Sum> table, Buffer<unsigned>& scratch);

}  // namespace kernelscope

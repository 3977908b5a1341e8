#pragma once

#include "app/core/demo.h"

namespace kernelscope {

DemoInfo sobel_demo();
DemoInfo box_demo();
DemoInfo gaussian_demo();
DemoInfo bilateral_demo();
DemoInfo denoise_demo();
DemoInfo histogram_demo();
DemoInfo summed_area_demo();

}  // namespace kernelscope

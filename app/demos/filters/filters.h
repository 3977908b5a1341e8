#pragma once

#include "app/core/demo.h"

namespace kernelscope {

DemoInfo sobel_demo();
DemoInfo box_demo();
DemoInfo denoise_demo();

}  // namespace kernelscope

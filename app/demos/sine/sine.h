#pragma once

#include "app/core/demo.h"

namespace kernelscope {

DemoInfo sine_demo();

}  // namespace kernelscope

#pragma once

#include "app/core/demo.h"

namespace kernelscope {

DemoInfo live_demo();

}  // namespace kernelscope

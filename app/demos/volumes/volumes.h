#pragma once

#include "app/core/demo.h"

namespace kernelscope {

DemoInfo lyapunov_demo();
DemoInfo isosurface_demo();
DemoInfo fusion_demo();

}  // namespace kernelscope

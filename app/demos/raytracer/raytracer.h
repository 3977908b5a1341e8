#pragma once

#include "app/core/demo.h"

namespace kernelscope {

DemoInfo raytracer_demo();

}  // namespace kernelscope

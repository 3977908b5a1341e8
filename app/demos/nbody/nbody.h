#pragma once

#include "app/core/demo.h"

namespace kernelscope {

DemoInfo nbody_demo();

}  // namespace kernelscope

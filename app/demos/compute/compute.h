#pragma once

#include "app/core/demo.h"

namespace kernelscope {

DemoInfo ode_demo();
DemoInfo align_demo();
DemoInfo nonce_demo();
DemoInfo sort_demo();
DemoInfo reduce_demo();

}  // namespace kernelscope

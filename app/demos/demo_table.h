#pragma once

#include <span>
#include <string_view>

#include "app/core/demo.h"

namespace kernelscope {

std::span<const DemoInfo> all_demos();

/// In any letter case. Throws InputError, which suggests the nearest name.
const DemoInfo& find_demo(std::string_view name, std::span<const DemoInfo> demos = all_demos());

}  // namespace kernelscope

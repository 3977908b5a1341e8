#pragma once

#include <span>
#include <string_view>

#include "app/core/demo.h"

namespace kernelscope {

std::span<const DemoInfo> all_demos();

/// Before anything refers to a demo. Throws InputError if its name is taken or cannot be typed.
void add_demo(DemoInfo demo);

/// In any letter case. Throws InputError, which suggests the nearest name.
const DemoInfo& find_demo(std::string_view name, std::span<const DemoInfo> demos = all_demos());

}  // namespace kernelscope

#pragma once

#include <span>
#include <string_view>

#include "app/core/demo.h"

namespace kernelscope {

std::span<const DemoInfo> all_demos();

/// Call this before anything holds a reference to a demo. Throws InputError if the name is taken or cannot be typed.
void add_demo(DemoInfo demo);

/// Finds a demo by name, ignoring case. If there is none, it throws InputError, which suggests the nearest name.
const DemoInfo& find_demo(std::string_view name, std::span<const DemoInfo> demos = all_demos());

}  // namespace kernelscope

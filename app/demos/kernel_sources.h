// The source that the window shows beside a demo.
#pragma once

#include <memory>

#include "app/core/demo_instance.h"

namespace kernelscope {

/// For live, the user's source and what is known of it. For a built-in demo, the files of its kernels, with that of the
/// present kernel, simple or tuned, first. Null for a plugin. It is the same object for as long as nothing changes.
std::shared_ptr<const Inspection> inspection_of(DemoInstance& demo);

}  // namespace kernelscope

// CUDA/OpenGL interop: kernels write the GL buffers themselves, and nothing crosses to the host.
#pragma once

#include <memory>
#include <optional>

#include "app/core/layer_storage.h"

namespace kernelscope {

/// `device` is a GPU, and a GL context is current. Registration happens, and may throw, when a layer is first used.
std::unique_ptr<LayerStorage> make_interop_storage(Device device);

std::optional<int> cuda_device_of_current_context();

}  // namespace kernelscope

#include "app/gl/machine.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "app/core/emulation.h"
#include "app/gl/interop.h"
#include "app/gl/upload_storage.h"
#include "app/paint/points_picture.h"

namespace kernelscope {
namespace {

using Interop = MachineRequest::Interop;
using Processor = MachineRequest::Processor;

/// Registration fails for many reasons that its error code does not tell apart, so only trying it is reliable.
std::optional<std::string> why_interop_fails(Device device) {
  constexpr std::size_t kProbeBytes = 256;
  try {
    const std::unique_ptr<LayerStorage> storage = make_interop_storage(device);
    storage->open();
    storage->acquire(LayerKind::kImage, kProbeBytes);
    storage->close();
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    const std::string_view message = error.what();
    return std::string(message.substr(message.rfind(':') + 2));  // CUDA's own words, without the call
  }
}

Machine route_for(Device device, const MachineRequest& request, const GlContext* gl) {
  if (!device.is_gpu()) {
    if (request.processor == Processor::kCpuIsQuicker)
      return {device, Route::kCpu, "the work takes less time than starting CUDA; --device=cuda uses a GPU"};
    const bool was_asked = request.processor == Processor::kCpu;
    return {device, Route::kCpu,
            was_asked ? "the CPU was chosen; --device=auto uses a GPU" : cuda_inventory().why_none};
  }
  if (request.processor == Processor::kEmulator)
    return {device, Route::kCopy, "the emulator shares no memory with OpenGL"};
  if (request.interop == Interop::kOff) return {device, Route::kCopy, "--interop=off was given"};
  if (gl == nullptr) return {device, Route::kCopy, "there is no OpenGL context"};
  const std::optional<int> drawing = gl->cuda_ordinal();
  if (drawing && drawing != device.info().ordinal) {
    return {device, Route::kCopy,
            fmt::format("OpenGL draws on CUDA device {0}, not on device {1}; --device={0} avoids the copy", *drawing,
                        device.info().ordinal)};
  }
  const std::optional<std::string> failure = why_interop_fails(device);
  if (!failure) return {device, Route::kInterop, "OpenGL and CUDA share this GPU, and a test buffer registered"};
  return {device, Route::kCopy,
          fmt::format("{} cannot map buffers of the OpenGL renderer '{}': {}; try __NV_PRIME_RENDER_OFFLOAD=1 "
                      "__GLX_VENDOR_LIBRARY_NAME=nvidia, or see docs/interop.md",
                      device.name(), gl_renderer(), *failure)};
}

/// Asks the kernel, since CUDA cannot see a GPU that has no driver.
bool has_nvidia_gpu() {
  std::error_code ignored;
  if (std::filesystem::exists("/dev/nvidiactl", ignored) || !cuda_inventory().gpus.empty()) return true;
  for (const auto& device : std::filesystem::directory_iterator("/sys/bus/pci/devices", ignored)) {
    std::string vendor;
    std::string kind;
    std::ifstream(device.path() / "vendor") >> vendor;
    std::ifstream(device.path() / "class") >> kind;
    if (vendor == "0x10de" && kind.starts_with("0x03")) return true;  // NVIDIA; a display controller
  }
  return false;
}

}  // namespace

std::unique_ptr<LayerStorage> Machine::make_storage() const {
  if (!has_gl) return std::make_unique<DeviceStorage>(device);
  std::unique_ptr<LayerStorage> storage =
      route == Route::kInterop ? make_interop_storage(device) : std::make_unique<UploadStorage>(device);
  if (device.is_gpu())
    storage->paint_points = std::bind_front(&PointsPicture::paint_if_many, std::make_shared<PointsPicture>());
  return storage;
}

Machine Machine::for_demo(const DemoInfo& demo) const {
  if (demo.runs_on_gpu || !device.is_gpu()) return *this;
  return {Device::cpu(), Route::kCpu,
          demo.name +
              (is_emulated_build() ? " uses the emulator by itself" : " has no GPU code; build its plugin with nvcc"),
          has_gl};
}

Machine choose_machine(const MachineRequest& request, const GlContext* gl, const DemoInfo& demo) {
  const Machine machine = choose_machine(request, gl).for_demo(demo);
  if (!machine.device.is_gpu() && (request.processor == Processor::kCuda || request.interop == Interop::kOn)) {
    throw Unavailable(machine.why);
  }
  return machine;
}

Device requested_device(const MachineRequest& request) {
  if (request.processor == Processor::kCpu || request.processor == Processor::kCpuIsQuicker) return Device::cpu();
  if (request.ordinal) return Device::gpu(*request.ordinal);
  if (request.processor == Processor::kCuda && cuda_inventory().gpus.empty()) return Device::gpu(0);  // says why not
  return Device::fastest();
}

Machine choose_machine(const MachineRequest& request, const GlContext* gl) {
  Device device = requested_device(request);
  if (device.is_gpu() && !request.ordinal && gl != nullptr && request.interop != Interop::kOff) {
    if (const std::optional<int> drawing = gl->cuda_ordinal()) device = Device::gpu(*drawing);
  }
  Machine machine = route_for(device, request, gl);
  machine.has_gl = gl != nullptr;
  if (request.interop == Interop::kOn && machine.route != Route::kInterop) {
    throw Unavailable("no interop: " + machine.why);
  }
  return machine;
}

std::optional<std::string> advice_for(const Machine& machine, const MachineRequest& request) {
  if (request.processor == Processor::kCpuIsQuicker || request.processor == Processor::kEmulator) return std::nullopt;
  if (machine.route == Route::kCpu && has_nvidia_gpu()) return "the NVIDIA GPU is unused: " + machine.why;
  if (machine.route == Route::kCopy && machine.has_gl && request.interop != Interop::kOff) {
    return "frames are copied through the host: " + machine.why;
  }
  return std::nullopt;
}

}  // namespace kernelscope

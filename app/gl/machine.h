// Chooses the device, and the route from its kernels to GL.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "app/core/demo.h"
#include "app/gl/context.h"

namespace kernelscope {

/// --device and --interop.
struct MachineRequest {
  enum class Processor : std::uint8_t {
    kAuto,
    kCpu,
    kCuda,
    kEmulator,
    kCpuIsQuicker
  };  // the last is what kAuto may become
  enum class Interop : std::uint8_t { kAuto, kOn, kOff };

  Processor processor = Processor::kAuto;
  std::optional<int> ordinal;  // with kCuda
  Interop interop = Interop::kAuto;
};

struct Machine {
  Device device = Device::cpu();
  Route route = Route::kCpu;
  std::string why;  // this route; with the remedy, unless it is the best one
  bool has_gl = false;

  [[nodiscard]] std::unique_ptr<LayerStorage> make_storage() const;
  /// This, or the CPU for a demo that has no GPU code.
  [[nodiscard]] Machine for_demo(const DemoInfo& demo) const;
};

/// The device that `request` means before there is a GL context. Throws Unavailable.
Device requested_device(const MachineRequest& request);

/// `gl` is the current context, or null. Throws Unavailable rather than fall back from what was demanded.
Machine choose_machine(const MachineRequest& request, const GlContext* gl);
/// For a run of that demo alone.
Machine choose_machine(const MachineRequest& request, const GlContext* gl, const DemoInfo& demo);

/// What to tell the user once, if a GPU in this machine is idle or takes the slow route unasked.
std::optional<std::string> advice_for(const Machine& machine, const MachineRequest& request);

}  // namespace kernelscope

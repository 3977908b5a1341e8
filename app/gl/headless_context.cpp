#include "app/gl/headless_context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

struct Candidate {
  EGLenum platform = EGL_PLATFORM_SURFACELESS_MESA;
  void* device = nullptr;
  std::optional<int> cuda_ordinal;  // EGL and CUDA number their devices differently
};

template <typename Function>
Function extension_function(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

std::vector<Candidate> list_candidates() {
  const auto query_devices = extension_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto query_attribute = extension_function<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  constexpr int kMaxDevices = 64;
  std::array<EGLDeviceEXT, kMaxDevices> devices{};
  EGLint count = 0;
  if (query_devices != nullptr) query_devices(kMaxDevices, devices.data(), &count);

  std::vector<Candidate> candidates;
  for (int i = 0; i < count; ++i) {
    Candidate candidate{.platform = EGL_PLATFORM_DEVICE_EXT, .device = devices.at(i)};
    EGLAttrib ordinal = -1;
    if (query_attribute(candidate.device, EGL_CUDA_DEVICE_NV, &ordinal) == EGL_TRUE && ordinal >= 0) {
      candidate.cuda_ordinal = static_cast<int>(ordinal);
    }
    candidates.push_back(candidate);
  }
  candidates.emplace_back();
  return candidates;
}

struct Terminate {
  void operator()(EGLDisplay display) const noexcept {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);  // and with it the context
  }
};
using Display = std::unique_ptr<void, Terminate>;

/// Returns a display with a current context, or null if the candidate cannot give one.
Display try_to_open(const Candidate& candidate) {
  EGLDisplay handle = eglGetPlatformDisplay(candidate.platform, candidate.device, nullptr);
  if (handle == EGL_NO_DISPLAY || eglInitialize(handle, nullptr, nullptr) == EGL_FALSE) return nullptr;
  Display display(handle);
  // clang-format off
  const auto attributes = std::to_array<EGLint>({
      EGL_CONTEXT_MAJOR_VERSION, 3,
      EGL_CONTEXT_MINOR_VERSION, 3,
      EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
      // EGL_CONTEXT_OPENGL_DEBUG would need EGL 1.5, and some drivers offer only 1.4.
      EGL_CONTEXT_FLAGS_KHR, debug_mode() ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0,
      EGL_NONE});
  // clang-format on
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(handle, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  if (context == EGL_NO_CONTEXT || eglMakeCurrent(handle, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
    return nullptr;
  }
  return display;
}

class HeadlessContext final : public GlContext {
 public:
  HeadlessContext(Display display, std::optional<int> cuda_ordinal)
      : display_(std::move(display)), cuda_ordinal_(cuda_ordinal) {
    load_functions();
  }

  [[nodiscard]] std::optional<int> cuda_ordinal() const override { return cuda_ordinal_; }

 private:
  Display display_;
  std::optional<int> cuda_ordinal_;
};

}  // namespace

std::unique_ptr<GlContext> open_headless_context(std::optional<int> preferred_cuda_ordinal) {
  std::vector<Candidate> candidates = list_candidates();
  std::ranges::stable_partition(candidates, [&](const Candidate& candidate) {
    return preferred_cuda_ordinal && candidate.cuda_ordinal == preferred_cuda_ordinal;
  });
  for (const Candidate& candidate : candidates) {
    if (Display display = try_to_open(candidate)) {
      return std::make_unique<HeadlessContext>(std::move(display), candidate.cuda_ordinal);
    }
  }
  throw Unavailable(
      "EGL offers no OpenGL 3.3; install Mesa (libegl-mesa0) or, in a container, add 'graphics' to "
      "NVIDIA_DRIVER_CAPABILITIES and provide 10_nvidia.json");
}

}  // namespace kernelscope

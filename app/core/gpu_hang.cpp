#include "app/core/gpu_hang.h"

#include <cstdlib>

#include "app/core/console.h"

namespace kernelscope {
namespace {

std::function<void(const std::string&)>& hang_action() {
  static std::function<void(const std::string&)> action;
  return action;
}

}  // namespace

AtGpuHang::AtGpuHang(std::function<void(const std::string&)> action) { hang_action() = std::move(action); }
AtGpuHang::~AtGpuHang() { hang_action() = nullptr; }

void abandon_gpu(const std::string& why) {
  try {
    hang_action() ? hang_action()(why) : say(why);
  } catch (const std::exception& error) {
    say(error.what());
  }
  std::_Exit(1);
}

}  // namespace kernelscope

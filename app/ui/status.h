#pragma once

#include <memory>
#include <span>
#include <string>

#include "app/core/runner.h"
#include "app/ui/performance.h"

namespace kernelscope {

/// A message that the window shows for a while.
struct Notice {
  enum class Tone : std::uint8_t { kInfo, kPass, kError };

  Tone tone = Tone::kInfo;
  std::string text;
};

/// All that the panels show. They change none of it, and answer with Commands.
struct Status {
  std::span<const DemoInfo> demos;
  const Runner* runner = nullptr;
  const Performance* performance = nullptr;
  const Readouts* readouts = nullptr;
  Route route = Route::kCpu;
  std::string why_route;
  std::shared_ptr<const Inspection> inspection{};  // null if there is no source to show
  bool is_live = false;  // whether the source is the user's to edit, and the mouse its kernel's
  bool is_paused = false;
  bool has_vsync = false;
  bool is_recording = false;
};

}  // namespace kernelscope

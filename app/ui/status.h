#pragma once

#include <memory>
#include <span>
#include <string>

#include "app/core/runner.h"
#include "app/ui/performance.h"

namespace kernelscope {

/// The settings that a demo needs from the user before it can open a file.
struct Question {
  std::string demo;
  std::filesystem::path file;
  std::string text;
  std::vector<std::string> parameters;  // the first is typed into the field, and the others get widgets
};

/// A message that the window shows for a while.
struct Notice {
  enum class Tone : std::uint8_t { kInfo, kPass, kError };

  Tone tone = Tone::kInfo;
  std::string text;
  std::shared_ptr<const Check> failure{};  // of Verify, if its values can be shown
  std::optional<Question> question{};
  std::filesystem::path saved{};  // the file that has been saved, if any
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
  bool is_live = false;  // whether the user can edit the source, and a drag goes to its kernels
  bool is_paused = false;
  bool has_vsync = false;
  bool is_recording = false;
};

}  // namespace kernelscope

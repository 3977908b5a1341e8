// Runs a demo headless at a fixed time step.
#pragma once

#include "app/modes/headless.h"

namespace kernelscope {

/// Runs the frames without drawing them.
void run_frames(Runner& runner, const Options& options, int frames);

/// Runs the frames and returns the last as drawn.
Picture take_screenshot(Runner& runner, const Options& options, int frames);

/// As take_screenshot(), and writes every frame to --record.
Picture record(Runner& runner, const Options& options, int frames);

/// As take_screenshot(), in the window's panels, whose figures are measured over the last frames.
Picture take_screenshot_with_panels(Runner& runner, const Machine& machine, const Options& options, int frames);

/// The number of frames after which the demo looks its best on its device.
int best_frames(const Runner& runner, bool with_panels);

}  // namespace kernelscope

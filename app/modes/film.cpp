#include "app/modes/film.h"

#include <algorithm>

#include "app/core/console.h"
#include "app/demos/demo_table.h"
#include "app/demos/kernel_sources.h"
#include "app/gl/viewer.h"
#include "app/io/recorder.h"
#include "app/os/file.h"
#include "app/ui/gui.h"
#include "app/ui/panels.h"

namespace kernelscope {
namespace {

constexpr int kMeasuredFrames = 62;  // enough to fill the panel's means once after the first frame

double time_of(int frame, const Options& options) { return options.time + (frame * kFrameSeconds); }

/// The panels keep the share of the picture that they have in the default window.
float scale_for(Size size) {
  const Size usual = Frame().size;
  return std::max(1.0F, std::min(static_cast<float>(size.width) / static_cast<float>(usual.width),
                                 static_cast<float>(size.height) / static_cast<float>(usual.height)));
}

}  // namespace

void run_frames(Runner& runner, const Options& options, int frames) {
  Progress progress(runner.info().name, frames);
  for (int frame = 0; frame < frames; ++frame) {
    runner.set_seen(frame == frames - 1);
    runner.step(options.size_or_default(), time_of(frame, options));
    runner.frame().device.wait();
    progress.advance();
  }
}

Picture take_screenshot(Runner& runner, const Options& options, int frames) {
  RenderTarget target({});
  const Viewport whole = target.sized(options.size_or_default());
  run_frames(runner, options, frames);
  clear_framebuffer(whole);
  Viewer().draw(runner, whole);
  return whole.read();
}

Picture record(Runner& runner, const Options& options, int frames) {
  RenderTarget target({});
  const Viewport whole = target.sized(options.size_or_default());
  const std::unique_ptr<Recorder> recorder = start_recording(options.record, whole.size);
  Viewer viewer;
  Picture picture;
  {
    Progress progress("recording", frames);
    for (int frame = 0; frame < frames; ++frame, progress.advance()) {
      runner.step(whole.size, time_of(frame, options));
      clear_framebuffer(whole);
      viewer.draw(runner, whole);
      picture = whole.read();
      recorder->add(picture);
    }
  }
  if (const std::filesystem::path path = recorder->finish(); path != options.record)
    say(about_file(path, "holds the recording, since another program took its name meanwhile"));
  if (extension_of(options.record) == ".mp4" && (whole.size.width % 2 != 0 || whole.size.height % 2 != 0))
    say("a video with an odd side needs 4:4:4 color, which some players lack; even sides play everywhere");
  return picture;
}

Picture take_screenshot_with_panels(Runner& runner, const Machine& machine, const Options& options, int frames) {
  RenderTarget target({});
  const Viewport whole = target.sized(options.size_or_default());
  Gui gui(nullptr, options.ui_scale.value_or(scale_for(whole.size)), 1);
  Panels panels;
  Viewer viewer;
  Performance performance;
  Readouts readouts;
  Status status{all_demos(), &runner, &performance, &readouts, machine.route, machine.why, nullptr, options.is_live};
  const Viewport view = panels.view_within(whole, gui.scale(), status);
  const auto draw = [&] {
    clear_framebuffer(whole);
    viewer.draw(runner, view);
    gui.begin(whole.size);
    status.inspection = inspection_of(runner);
    panels.draw(status, whole, view);
    Gui::render(whole);
    KS_GL(glFinish());
  };

  Progress progress(runner.info().name, frames);
  Timer clock(Device::cpu());
  bool has_drawn = false;
  for (int frame = 0; frame < frames; ++frame, progress.advance()) {
    runner.set_seen(frame >= frames - kMeasuredFrames);
    // A job may be idle by its last frame, so all the frames that are seen are timed.
    if (frame >= frames - kMeasuredFrames) runner.time_kernels();
    clock.start();
    runner.step(view.size, time_of(frame, options));
    runner.frame().device.wait();
    clock.stop();
    // The first frame also sets the demo up.
    if (frame < frames - kMeasuredFrames || (frame == 0 && frames > 1)) continue;
    double frame_ms = clock.milliseconds();
    // Neither compiling the shaders nor an unpaced report is part of a window's frame.
    if (!std::exchange(has_drawn, true)) draw();
    readouts = runner.report(performance.means().rate > 0 ? performance.means().rate : runner.rate());
    clock.start();
    draw();
    clock.stop();
    frame_ms += clock.milliseconds();
    performance.record(frame_ms, runner.times(), viewer.draw_milliseconds(), runner.work());
  }
  readouts = runner.report(performance.means().rate);
  // ImGui sizes a card from its contents in the frame before, and scrolls a frame after it is asked to.
  for (int i = 0; i < (status.is_live ? 4 : 2); ++i) draw();
  return whole.read();
}

int best_frames(const Runner& runner, bool with_panels) {
  constexpr int kMinForPlot = 6;
  const int best = runner.frame().device.is_fast() ? runner.info().best_frames : runner.info().best_frames_on_cpu;
  return runner.length().value_or(with_panels ? std::max(best, kMinForPlot) : best);
}

}  // namespace kernelscope

// A demo computes; the host draws. It sees no GL, ImGui, command line or clock, so every mode works for every demo.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/core/canvas.h"
#include "app/core/checks.h"
#include "app/core/frame.h"
#include "app/core/parameters.h"
#include "app/core/readouts.h"
#include "app/core/workload.h"
#include "app/io/data.h"

namespace kernelscope {

/// What --autotest lends to Demo::autotest, once for each kernel.
class Trials {
 public:
  Trials() = default;
  virtual ~Trials() = default;
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;

  /// Resets the parameters, applies `settings`, restarts the demo, steps it `frames` times in a view of `size` on
  /// a poisoned canvas, and calls its verify() for every element.
  virtual void run(const std::string& name, const std::vector<Setting>& settings, int frames = 1,
                   Size size = {97, 61}) = 0;
  /// For checks that need no canvas, such as a closed form or a conservation law.
  virtual Checks& checks() = 0;
  /// Goes in front of the names of those, until the next run().
  virtual void name_checks(const std::string& name) = 0;
  /// Counts a check that this machine cannot make, and tells the user why.
  virtual void skip(const std::string& why) = 0;
  [[nodiscard]] virtual const Frame& frame() const = 0;
};

/// An instance stays on one device. Only declare() and step() are required.
class Demo {
 public:
  Demo() = default;
  virtual ~Demo() = default;
  Demo(const Demo&) = delete;
  Demo& operator=(const Demo&) = delete;

  virtual void declare(Parameters& parameters) = 0;
  /// Launches this frame's kernels, which the host times.
  virtual void step(const Frame& frame, Canvas& canvas) = 0;

  /// Where the camera starts with the present settings. A flat demo has none.
  [[nodiscard]] virtual std::optional<Camera> home_camera() const { return std::nullopt; }
  /// Called if DemoInfo::opens names something. If it throws, the demo must be as it was.
  virtual void load(const std::filesystem::path& /*file*/) {}
  virtual void restart() {}
  /// Comes before each step and is not timed: the place to build and upload whatever the settings have made stale.
  virtual void prepare(const Frame& /*frame*/) {}
  virtual void point(const Frame& /*frame*/, const Pointer& /*pointer*/, Parameters& /*parameters*/) {}

  /// For a job with an end: how many headless steps it takes, and so how many run unless --frames says otherwise.
  [[nodiscard]] virtual std::optional<int> length() const { return std::nullopt; }

  /// Of the last step.
  [[nodiscard]] virtual Work work() const { return {}; }
  /// Follows a step and is not timed, so it may measure things. `rate` is the work's amount a second.
  virtual Readouts report(const Frame& /*frame*/, const Canvas& /*canvas*/, double /*rate*/) { return {}; }
  /// For --output and --expect, after the last step. `extension` is one of DemoInfo::formats.
  virtual Data results(const Canvas& /*canvas*/, std::string_view /*extension*/) { return {}; }

  /// Compares the last step with the reference, at the present settings, leaving the demo as it was.
  virtual void verify(const Frame& /*frame*/, const Canvas& /*canvas*/, Checks& /*checks*/) {}
  /// Called on an instance of its own, which it may change freely.
  virtual void autotest(Trials& trials) { trials.run("defaults", {}); }

  /// The present settings as work to time; with none, the host times whole steps.
  virtual std::unique_ptr<Workload> workload(const Frame& /*frame*/) { return nullptr; }
  /// The standard benchmark cases; smaller, and named by their real size, on the CPU.
  virtual std::vector<Case> cases(const Frame& /*frame*/) { return {}; }
  /// At the present settings, without any file that it holds already. The host refuses settings that will not fit
  /// before prepare(), so that the demo keeps its state.
  [[nodiscard]] virtual Footprint footprint(const Frame& /*frame*/) const { return {}; }
};

struct DemoInfo {
  std::string name;
  std::string summary;                 // one line
  std::string about{};                 // what the kernel does and what bounds it
  std::string gestures{};              // what Demo::point does, for the help overlay
  std::string opens{};                 // such as "an image"; empty if it takes no file
  std::vector<std::string> formats{};  // for --output, such as ".npy"
  int best_frames = 1;                 // when a screenshot looks its best
  int best_frames_on_cpu = best_frames;
  bool has_two_kernels = true;  // whether Frame::kernel makes a difference
  bool runs_on_gpu = true;
  bool takes_batches = false;  // whether --output=FOLDER runs it on each of several files in turn
  bool has_flat_view = false;  // whether some settings take its camera away
  std::unique_ptr<Demo> (*make)() = nullptr;
  std::filesystem::path plugin{};  // filled in by the host
  /// It works on so many files, the last that it loaded. A lone one stands for them all.
  std::size_t file_count = 1;
  /// For files that are slow to read. A window calls it on another thread, and then load(), while it holds the result.
  std::shared_ptr<const void> (*preload)(const std::filesystem::path& file) = nullptr;
  /// Of the files that it opens; "/" is a folder, and "*" any file. A window gives a file that the present demo does
  /// not list to the demo that lists it earliest.
  std::vector<std::string> extensions{};
};

template <typename T>
std::unique_ptr<Demo> make_demo() {
  return std::make_unique<T>();
}

}  // namespace kernelscope

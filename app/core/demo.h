// The interface that every demo implements. A demo only computes, and the host (here the application, not the CPU)
// draws. A demo never sees OpenGL, ImGui, the command line or the clock, so every mode works for every demo.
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

/// The test harness that --autotest passes to Demo::autotest, once for each kernel (tuned and simple).
class Trials {
 public:
  Trials() = default;
  virtual ~Trials() = default;
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;

  /// Resets the parameters, applies `settings`, restarts the demo, steps it `frames` times in a view of `size`, and
  /// calls its verify() for every element. The canvas starts out filled with invalid values ("poisoned"), so output
  /// that a kernel fails to write is noticed.
  virtual void run(const std::string& name, const std::vector<Setting>& settings, int frames = 1,
                   Size size = {97, 61}) = 0;
  /// For checks that need no canvas, such as a closed form or a conservation law.
  virtual Checks& checks() = 0;
  /// Sets a prefix for the names of the checks made through checks(). It applies until the next run().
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

  /// The camera's starting position for the current settings. A two-dimensional demo has no camera.
  [[nodiscard]] virtual std::optional<Camera> home_camera() const { return std::nullopt; }
  /// Opens a file. It is called only if DemoInfo::opens is not empty. If it throws, it must leave the demo unchanged.
  virtual void load(const std::filesystem::path& /*file*/) {}
  virtual void restart() {}
  /// Runs before each step and is not timed, so this is the place to rebuild and upload any data that a change of
  /// settings has made out of date.
  virtual void prepare(const Frame& /*frame*/) {}

  /// For a job that finishes, the number of steps that it takes without a window. That many steps are run unless
  /// --frames says otherwise.
  [[nodiscard]] virtual std::optional<int> length() const { return std::nullopt; }

  /// How much work the last step did.
  [[nodiscard]] virtual Work work() const { return {}; }
  /// Returns the values to show after a step. It is not timed, so it may take measurements of its own. `rate` is
  /// Work::amount per second.
  virtual Readouts report(const Frame& /*frame*/, const Canvas& /*canvas*/, double /*rate*/) { return {}; }
  /// For --output and --expect, after the last step. `extension` is one of DemoInfo::formats.
  virtual Data results(const Canvas& /*canvas*/, std::string_view /*extension*/) { return {}; }

  /// Compares the last step with the reference, at the present settings, leaving the demo as it was.
  virtual void verify(const Frame& /*frame*/, const Canvas& /*canvas*/, Checks& /*checks*/) {}
  /// Runs the demo's self-tests. It is called on a separate instance, so it may change the demo's state freely.
  virtual void autotest(Trials& trials) { trials.run("defaults", {}); }

  /// Returns the work to benchmark at the current settings. If it returns null, the host times whole steps instead.
  virtual std::unique_ptr<Workload> workload(const Frame& /*frame*/) { return nullptr; }
  /// The standard benchmark cases. On the CPU they are smaller, and their names give the size actually used.
  virtual std::vector<Case> cases(const Frame& /*frame*/) { return {}; }
  /// The memory that the demo needs at the current settings, not counting any file that it has already loaded. The host
  /// rejects settings that will not fit before it calls prepare(), so that the demo keeps its state.
  [[nodiscard]] virtual Footprint footprint(const Frame& /*frame*/) const { return {}; }
};

/// Only `name`, `summary` and `make` are required.
struct DemoInfo {
  std::string name;
  std::string summary;                 // one line
  std::string about{};                 // what the kernel does and what limits its speed
  std::string opens{};                 // such as "an image"; empty if it takes no file
  std::vector<std::string> formats{};  // for --output, such as ".npy"
  int best_frames = 1;                 // how many frames to run for the best screenshot
  int best_frames_on_cpu = best_frames;
  bool has_two_kernels = true;  // whether Frame::kernel makes a difference
  bool runs_on_gpu = true;
  std::unique_ptr<Demo> (*make)() = nullptr;
  /// How many files the demo works on at once; it uses those loaded most recently. If only one is loaded, that file is
  /// used for all of them.
  std::size_t file_count = 1;
  /// Optional, for files that are slow to read. A window calls this on another thread, and then calls load() while it
  /// keeps the returned object alive.
  std::shared_ptr<const void> (*preload)(const std::filesystem::path& file) = nullptr;
  /// The extensions of the files that the demo opens; "/" means a folder and "*" any file. If the current demo does not
  /// list a file's extension, a window gives the file to the demo that lists it earliest.
  std::vector<std::string> extensions{};
};

template <typename T>
std::unique_ptr<Demo> make_demo() {
  return std::make_unique<T>();
}

}  // namespace kernelscope

// The state behind the window: which demo runs where, and whether it is paused. It knows nothing of GLFW or ImGui.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <optional>

#include "app/cli/options.h"
#include "app/ui/command.h"
#include "app/ui/status.h"

namespace kernelscope {

class Session {
 public:
  /// `context` must outlive it.
  Session(std::span<const DemoInfo> demos, const Options& options, const GlContext& context);

  /// Returns what to tell the user. If it throws, the session goes on with what it had.
  std::optional<Notice> execute(const Command& command);
  /// One frame's work, `seconds` after the last. If it throws, the settings go back to the last that worked;
  /// but a DeviceLost from the user's own kernel leaves nothing to go on with.
  std::optional<Notice> step(Size view, double seconds);
  /// After the frame is drawn. Returns whether the panel's figures have changed.
  bool record(double frame_ms, double draw_ms);

  [[nodiscard]] const Runner& runner() const { return *runner_; }
  /// Whether the kernels are the user's own, so that after a fault the window should explain it and wait for a save.
  [[nodiscard]] bool waits_after_fault() const { return runner_->has_source(); }
  void hold(const std::string& fault) { runner_->source().hold(fault); }
  [[nodiscard]] Status status() const;

 private:
  void start(const Setup& setup, const Machine& machine);
  void open_in(const DemoInfo& demo, const std::filesystem::path& path);
  Notice save_source(const std::filesystem::path& path);
  void select(const DemoInfo& demo);
  void select_neighbour(int offset);
  void toggle_device();
  void move_to_cpu();
  Notice open(const std::filesystem::path& path);
  Notice open_now(const std::filesystem::path& path);
  std::optional<Notice> finish_opening();
  Notice verify();
  Notice save_result(const std::filesystem::path& path);
  void recover();

  std::span<const DemoInfo> demos_;
  const GlContext* context_;
  MachineRequest request_;
  Machine machine_;  // as the user chose; a demo with no GPU code runs on the CPU all the same
  Kernel kernel_;
  std::unique_ptr<Runner> runner_;
  std::map<std::string, Setup> remembered_setups_;  // each demo as the user left it
  std::vector<Setting> lowered_for_cpu_;            // to put back on the GPU
  std::optional<Setup> last_good_;
  std::filesystem::path opening_;
  std::future<std::shared_ptr<const void>> preloading_;
  std::shared_ptr<const void> preloaded_;  // kept, so that returning to its demo need not read it again
  Performance performance_;
  Readouts readouts_;
  double time_ = 0;
  bool is_paused_ = false;
  bool is_step_pending_ = false;
  bool is_verify_pending_ = false;
  std::filesystem::path pending_result_path_;  // where to save it, once it is complete
  bool is_stuck_ = false;                      // no settings are known to work, so wait for the user
};

}  // namespace kernelscope

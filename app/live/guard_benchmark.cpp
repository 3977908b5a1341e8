#include "app/live/guard_benchmark.h"

#include <algorithm>
#include <cmath>

#include "app/live/input.h"
#include "app/live/output.h"
#include "app/live/replay.h"
#include "app/live/source_parameters.h"
#include "kernels/runtime/timer.h"

namespace kernelscope::live {
namespace {

/// One example, at its second frame, since the first often only sets up the state.
class GuardedExample {
 public:
  GuardedExample(Device device, std::size_t index, PlanInputs inputs, const std::map<std::string, int>& sizes)
      : name_(example_names()[index]), program_(device, guarded_binary(device, index), true) {
    constexpr double kTimeoutSeconds = 60;
    program_.set_timeout(kTimeoutSeconds);
    Parameters parameters;
    SourceParameters values;
    values.declare(program_.declared(), parameters);
    for (const Declared& declared : program_.declared()) {
      const auto size = sizes.find(declared.name);
      if (size == sizes.end()) continue;
      parameters.set({source_parameter_name(declared.name),
                      std::to_string(std::min(size->second, static_cast<int>(declared.most)))});
    }
    values.send(program_.module());
    program_.plan(inputs);
    canvas_ = {device, output_bytes(program_.outline())};
    program_.launch(canvas_.span());
    program_.plan(inputs);
    program_.fill(canvas_.span());
    if (!replay_.save_inputs(device, program_, canvas_.span()))
      throw Unavailable("too little memory to copy the arrays of " + name_);
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  void rewind() { replay_.rewind(); }
  void run(bool is_guarded) {
    is_guarded ? program_.launch_kernels(canvas_.span()) : program_.launch_unguarded(canvas_.span());
  }

  void verify(Checks& checks) {
    constexpr std::size_t kCheckedValues = 1 << 12;
    rewind();
    run(true);
    program_.finish();
    program_.check(canvas_.span(), kCheckedValues, checks);
  }

  /// The two take turns, so that a change in the GPU's clock affects both alike.
  double guarded_over_unguarded(Device device) {
    constexpr std::size_t kRuns = 9;
    std::vector<Timer> timers;
    for (std::size_t i = 0; i < 2 * kRuns; ++i) {
      rewind();
      timers.emplace_back(device).start();
      run(i % 2 == 0);
      timers.back().stop();
    }
    program_.finish();
    std::array<std::vector<double>, 2> times;
    for (std::size_t i = 0; i < timers.size(); ++i) times.at(i % 2).push_back(timers[i].milliseconds());
    for (std::vector<double>& each : times) std::ranges::sort(each);
    return times[0][kRuns / 2] / times[1][kRuns / 2];
  }

 private:
  static Binary guarded_binary(Device device, std::size_t index) {
    Binary binary = compile(device, example_source(index), {}, {});
    return binary.guarded ? binary : with_guard(std::move(binary));
  }

  std::string name_;
  Program program_;
  FencedMemory canvas_;
  Replay replay_;
};

class GuardedCourse final : public Workload {
 public:
  GuardedCourse(Device device, Size view, const std::map<std::string, int>& sizes)
      : device_(device), input_(device, {}) {
    PlanInputs inputs{};
    inputs.width = view.width;
    inputs.height = view.height;
    inputs.coarseness = 1;
    inputs.dt = static_cast<float>(kFrameSeconds);
    input_.describe_in(inputs, !device.is_gpu());
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < example_names().size(); ++i) {
      if (!example_names()[i].starts_with("bug-")) indices.push_back(i);
    }
    compile_examples(device, indices);
    for (const std::size_t index : indices) examples_.emplace_back(device, index, inputs, sizes);
  }

  void run(Kernel /*kernel*/) override { run_all(true); }
  void rewind() override {
    for (GuardedExample& example : examples_) example.rewind();
  }
  std::vector<Baseline> baselines() override {
    return {{"unguarded", [this] { run_all(false); }}};
  }

  void verify(Kernel /*kernel*/, Checks& checks) override {
    for (GuardedExample& example : examples_) example.verify(checks);
    if (!device_.is_gpu()) return;  // the emulator's times say nothing of a GPU's
    double logarithms = 0;
    for (GuardedExample& example : examples_) {
      std::string key = example.name();
      std::ranges::replace(key, '-', '_');
      figures_.push_back({key, example.guarded_over_unguarded(device_)});
      logarithms += std::log(figures_.back().value);
    }
    figures_.push_back({"geometric_mean", std::exp(logarithms / work().amount)});
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(examples_.size()), "frames"}; }
  [[nodiscard]] bool has_simple_kernel() const override { return false; }
  [[nodiscard]] std::vector<Figure> figures() const override { return figures_; }

 private:
  void run_all(bool is_guarded) {
    for (GuardedExample& example : examples_) example.run(is_guarded);
  }

  Device device_;
  Input input_;
  std::deque<GuardedExample> examples_;
  std::vector<Figure> figures_;
};

}  // namespace

std::unique_ptr<Workload> guard_workload(Device device, Size view, const std::map<std::string, int>& sizes) {
  return std::make_unique<GuardedCourse>(device, view, sizes);
}

}  // namespace kernelscope::live

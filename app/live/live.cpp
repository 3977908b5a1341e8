#include "app/live/live.h"

#include <fmt/core.h>

#include "app/core/console.h"
#include "app/core/emulation.h"
#include "app/live/builder.h"
#include "app/live/course_benchmark.h"
#include "app/live/course_trials.h"
#include "app/live/input.h"
#include "app/live/source_parameters.h"
#include "app/live/stage.h"

namespace kernelscope {
namespace live {
namespace {

constexpr std::string_view kExampleParameter = "example";
constexpr std::size_t kDefaultExample = 2;
constexpr const char* kFileChoice = "file";

class Live final : public Demo, public LiveSource {
 public:
  void declare(Parameters& parameters) override {
    std::vector<std::string> choices(example_names().begin(), example_names().end());
    choices.emplace_back(kFileChoice);
    parameters.add(std::string(kExampleParameter), example_, choices, "A built-in source to run in place of the file")
        .reset_by_file()
        .default_from([this] { return std::string(file_.empty() ? example_names()[kDefaultExample] : kFileChoice); });
  }

  void configure(Device device, const KernelOptions& options) override {
    input_ = std::make_unique<Input>(device, options.input);
    inspector_ = std::make_unique<Inspector>(device, options);
    builder_ = std::make_unique<Builder>(device, options, *inspector_);
  }

  void load(const std::filesystem::path& file) override { file_ = read_source(file).path; }

  Change refresh(CompileMode mode) override {
    std::optional<Builder::Built> built = builder_->refresh(origin(), mode);
    if (!built) return Change::kNone;
    // A copy of an example counts as the same source.
    const bool is_edit = !stage_ || built->source.path == source_.path || built->source.text == source_.text;
    if (mode == CompileMode::kBackground) {
      say("Loaded " + built->source.path.filename().string());
      held_.clear();
    }
    source_ = std::move(built->source);
    stage_ = std::make_unique<Stage>(std::move(built->program), source_.path.filename().string(),
                                     stage_ && is_edit ? stage_->take_times() : KernelTimes());
    return is_edit ? Change::kEdited : Change::kReplaced;
  }

  void declare_source_parameters(Parameters& parameters) override {
    source_parameters_.declare(stage_->program().declared(), parameters);
  }
  [[nodiscard]] bool is_busy() const override { return stage_ && stage_->is_busy(); }
  void hold(const std::string& why) override { held_ = why; }

  void restart() override {
    held_.clear();
    if (stage_) stage_->restart();
  }

  [[nodiscard]] std::optional<Camera> home_camera() const override {
    const Outline::Output output = stage_ ? stage_->outline().output : Outline::Output::kNone;
    if (output != Outline::Output::kPoints && output != Outline::Output::kMesh) return std::nullopt;
    return kUnitCubeCamera;
  }

  void supervise(const std::function<void()>& host_step) override {
    const std::string before = std::exchange(run_error_, "");
    try {
      stage_ ? stage_->supervise(host_step) : host_step();
    } catch (...) {
      inspector_->update();  // so that the source view shows the fault
      throw;
    }
    inspector_->update();
    if (is_busy()) run_error_ = before;  // the frame that is under way may well fail as the last did
    if (!run_error_.empty() && run_error_ != before) say(run_error_);
  }

  void prepare(const Frame& frame) override {
    if (!is_running()) return;
    stage_->cancel_if_slow(source_parameters_.have_changed());
    // The emulator pauses after a save, so that the compiler can use all the CPU cores.
    const bool rests = builder_->is_compiling() && !frame.device.is_gpu();
    if (!stage_->is_busy() && !rests) attempt(frame, [&] { stage_->plan(frame, inputs(frame)); });
  }

  void step(const Frame& frame, Canvas& canvas) override {
    if (is_running()) attempt(frame, [&] { stage_->step(frame, canvas); });
  }

  [[nodiscard]] Work work() const override {
    return stage_ && stage_->has_frame() ? stage_->work() : Work{0, "pixels"};
  }

  Readouts report(const Frame& frame, const Canvas& /*canvas*/, double /*rate*/) override {
    Readouts readouts = stage_ ? stage_->readouts() : Readouts();
    if (!frame.device.is_gpu() && !readouts.empty())
      readouts.push_back({"", "", std::string("Times are the emulator's, not a GPU's")});
    if (builder_->is_compiling()) readouts.push_back({"", "", std::string("Compiling…")});
    return readouts;
  }

  Data results(const Canvas& canvas, std::string_view extension) override { return stage_->results(canvas, extension); }

  void verify(const Frame& frame, const Canvas& canvas, Checks& checks) override {
    if (!is_running()) return;
    stage_->verify(frame, canvas, checks);
    inspector_->verify(frame, checks);
  }

  void autotest(Trials& trials) override { test_course(trials, kExampleParameter); }
  std::vector<Case> cases(const Frame& frame) override { return course_cases(frame); }

  std::unique_ptr<Workload> workload(const Frame& frame) override {
    std::unique_ptr<Workload> work;
    supervise([&] { work = stage_->workload(frame, inputs(frame)); });
    stage_->program().module().set_checking({});  // the checks are not to be timed
    return work;
  }

  [[nodiscard]] std::string problem() const override {
    if (!builder_->error().empty()) return builder_->error();
    return held_.empty() ? run_error_ : held_ + "\nSave the file, or press R, to run it again.";
  }

  [[nodiscard]] std::string source_text() const override {
    const Origin from = origin();
    return (from.index() == 0 ? read_source(file_) : example_source(std::get<std::size_t>(from))).text;
  }

  [[nodiscard]] std::shared_ptr<const Inspection> inspection() const override { return inspector_->inspection(); }

 private:
  enum class Example : std::uint8_t {};

  [[nodiscard]] bool is_running() const { return stage_ && held_.empty(); }

  [[nodiscard]] Origin origin() const {
    const auto example = static_cast<std::size_t>(example_);
    if (example < example_names().size()) return example;
    return file_.empty() ? Origin(kDefaultExample) : Origin(file_);
  }

  PlanInputs inputs(const Frame& frame) {
    source_parameters_.send(stage_->program().module());
    PlanInputs inputs{};
    // In a window, the emulator gets a smaller built-in picture, as the other demos get smaller sizes on the CPU.
    input_->describe_in(inputs, runs_in_background(frame));
    inspector_->before_frame(frame, stage_->with_frame(inputs, frame), source_parameters_, stage_->program());
    return inputs;
  }

  /// In a window, if a plan cannot run, its error stays on screen until the file is saved or a parameter changes.
  void attempt(const Frame& frame, const std::function<void()>& action) {
    try {
      action();
    } catch (const DeviceLost&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (!frame.is_interactive()) throw;
      run_error_ = error.what();
    }
  }

  Example example_{};
  std::filesystem::path file_;
  std::unique_ptr<Input> input_;
  std::unique_ptr<Inspector> inspector_;
  std::unique_ptr<Builder> builder_;
  Source source_;  // of the stage
  std::unique_ptr<Stage> stage_;
  SourceParameters source_parameters_;
  std::string held_;
  std::string run_error_;
};

}  // namespace
}  // namespace live

DemoInfo live_demo() {
  return {.name = "live",
          .summary = "Your own kernel, reloaded as you save it",
          .about =
              "Pick an example, save a copy, and open that in any editor. Each save is compiled and on screen within "
              "a second, with every kernel's time beside its time before the edit.",
          .opens = "a .cu file",
          .formats = {".png", ".npy"},
          .best_frames = 90,
          .best_frames_on_cpu = 10,
          .has_two_kernels = false,
          .runs_on_gpu = !is_emulated_build(),  // in that build it emulates its kernels itself, as on the CPU
          .make = make_demo<live::Live>,
          .extensions = {".cu"}};
}

}  // namespace kernelscope

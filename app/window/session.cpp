#include "app/window/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/core/console.h"
#include "app/core/preset.h"
#include "app/demos/demo_table.h"
#include "app/demos/kernel_sources.h"
#include "app/io/data_file.h"
#include "app/io/needs_settings.h"
#include "app/os/file.h"
#include "app/window/opening.h"

namespace kernelscope {
namespace {

using Processor = MachineRequest::Processor;

constexpr double kMaxFrameSeconds = 0.25;  // so that the animation does not jump after a stall

}  // namespace

Session::Session(std::span<const DemoInfo> demos, const Options& options, const GlContext& context)
    : demos_(demos), context_(&context), request_(options.machine), kernel_(options.kernel), time_(options.time) {
  const Machine first = choose_machine(request_, context_, find_demo(options.setup.demo, demos_));
  if (const std::optional<std::string> advice = advice_for(first, request_)) say(*advice);
  start(options.setup, first.device.is_gpu() ? first : choose_machine(request_, context_));
  runner_->source().hold(options.held);
}

void Session::start(const Setup& setup, const Machine& machine) {
  const DemoInfo& demo = find_demo(setup.demo, demos_);
  auto runner = std::make_unique<Runner>(demo, machine.for_demo(demo).make_storage(), setup, Sizes::kToSuitDevice);
  runner->set_kernel(kernel_);
  runner->pace();
  runner->time_kernels();
  runner->compile();
  // The settings are remembered here, not in select(), because opening a file or a preset can also change the demo.
  if (runner_ && &runner_->info() != &demo) remembered_setups_[runner_->info().name] = runner_->setup();
  if (!pending_result_path_.empty())
    say(about_file(std::exchange(pending_result_path_, {}), "is not saved, since its work was left unfinished"));
  runner_ = std::move(runner);
  machine_ = machine;
  lowered_for_cpu_.clear();
  performance_ = {};
  readouts_.clear();
}

void Session::select(const DemoInfo& demo) {
  if (&demo == &runner_->info()) return;
  const Setup leaving = runner_->setup();
  // The entry is removed before it is used. If its file has been deleted, selecting the demo then fails only once.
  auto remembered = remembered_setups_.extract(demo.name);
  Setup setup = remembered ? remembered.mapped() : Setup{.demo = demo.name, .seed = leaving.seed};
  Setup carried = setup;
  if (demo.opens == runner_->info().opens) carried.files = leaving.files;
  try {
    start(carried, machine_);
  } catch (const InputError&) {
    if (carried.files == setup.files) throw;
    start(setup, machine_);  // the file has gone, or was open only as bytes
  }
  if (!machine_.device.is_gpu()) lowered_for_cpu_ = runner_->parameters().lower_to_cpu_sizes();
}

void Session::select_neighbour(int offset) {
  const std::ptrdiff_t count = std::ssize(demos_);
  select(demos_[(&runner_->info() - demos_.data() + count + offset) % count]);
}

void Session::move_to_cpu() {
  start(runner_->setup(), choose_machine({.processor = Processor::kCpu}, context_));
  lowered_for_cpu_ = runner_->parameters().lower_to_cpu_sizes();
}

void Session::toggle_device() {
  if (!runner_->info().runs_on_gpu) throw Unavailable(runner_->info().name + " has no GPU code");
  if (machine_.device.is_gpu()) {
    move_to_cpu();
    return;
  }
  MachineRequest request = request_;
  request.processor = Processor::kCuda;
  Setup setup = runner_->setup();
  setup.settings.insert(setup.settings.begin(), lowered_for_cpu_.begin(), lowered_for_cpu_.end());
  start(setup, choose_machine(request, context_));
}

Notice Session::open(const std::filesystem::path& path) {
  for (const Parameter& parameter : runner_->parameters().all()) {
    if (parameter.extension.empty() || parameter.extension != extension_of(path)) continue;
    runner_->parameters().edit(parameter.name, std::filesystem::absolute(path).string());
    return {.text = fmt::format("The {} is {}", parameter.name, path.string())};
  }
  if (extension_of(path) == ".json") {
    start(load_preset(path, demos_), machine_);
    return {.text = "Opened " + path.string()};
  }
  const DemoInfo& last_resort = *demos_for(path, *runner_, demos_).back();
  if (last_resort.preload == nullptr) return open_now(path);
  if (preloading_.valid()) throw InputError(fmt::format("'{}' is still loading", opening_.string()));
  opening_ = path;
  preloading_ = std::async(std::launch::async, [preload = last_resort.preload, device = machine_.device, path] {
    device.make_current();
    return preload(path);
  });
  return {.text = "Loading " + path.string()};
}

std::optional<Notice> Session::finish_opening() {
  if (!preloading_.valid() || preloading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return std::nullopt;
  preloaded_ = preloading_.get();
  is_stuck_ = false;
  return open_now(opening_);
}

Notice Session::open_now(const std::filesystem::path& path) {
  const std::vector<const DemoInfo*> candidates = demos_for(path, *runner_, demos_);
  for (const DemoInfo* demo : candidates) {
    try {
      open_in(*demo, path);
      break;
    } catch (const NeedsSettings& needs) {
      if (demo != candidates.back()) continue;
      select(*demo);
      return {.text = needs.what(), .question = Question{demo->name, path, needs.question(), needs.parameters()}};
    } catch (const InputError&) {
      if (demo == candidates.back()) throw;
    }
  }
  return {.text = "Opened " + path.string()};
}

void Session::open_in(const DemoInfo& demo, const std::filesystem::path& path) {
  if (&demo != &runner_->info()) {
    start({.demo = demo.name, .files = std::vector(demo.file_count, path), .seed = runner_->frame().seed}, machine_);
    return;
  }
  if (!runner_->has_source() || std::ranges::count(demo.extensions, extension_of(path)) != 0) {
    runner_->load(path);
    return;
  }
  Setup setup = runner_->setup();
  setup.kernel.input = path;
  start(setup, machine_);
}

Notice Session::save_source(const std::filesystem::path& path) {
  write_file(path, runner_->source().source_text(), Consent::kGiven);  // the dialog has already asked about overwriting
  runner_->load(path);
  return {.text = "Saved " + path.string() + "; edit it, and each save shows here"};
}

Notice Session::verify() {
  Checks checks(Checks::Coverage::kSample, runner_->frame().seed);
  Timer clock(Device::cpu());
  clock.start();
  runner_->verify(checks);
  clock.stop();
  if (checks.results().empty())
    return {.text =
                runner_->has_source() ? "There is no reference to check against" : "There is nothing to verify yet"};
  std::string text =
      fmt::format("{} in {:.2f} s", checks.all_passed() ? "Verified" : "Verify FAILED", clock.milliseconds() / 1000);
  for (const Check& check : checks.results()) text += "\n" + check.text();
  for (const std::string& why : checks.skipped()) text += "\nSkipped: " + why;
  const auto can_be_shown = [](const Check& check) {
    return !check.passed() && !check.evidence.actual.empty() &&
           check.evidence.actual.size() == check.evidence.expected.size();
  };
  const auto failure = std::ranges::find_if(checks.results(), can_be_shown);
  return {checks.all_passed() ? Notice::Tone::kPass : Notice::Tone::kError, text,
          failure != checks.results().end() ? std::make_shared<Check>(*failure) : nullptr};
}

Notice Session::save_result(const std::filesystem::path& path) {
  const Data data = runner_->demo().results(runner_->canvas(), extension_of(path));
  write_data(path, data);
  const auto* table = std::get_if<Table>(&data);
  if (table == nullptr || table->failure.empty()) return {.text = "Saved " + path.string(), .saved = path};
  return {.tone = Notice::Tone::kError,
          .text = fmt::format("Saved {}, but {}", path.string(), table->failure),
          .saved = path};
}

std::optional<Notice> Session::execute(const Command& command) {
  using enum Command::Kind;
  if (command.kind != kMoveCursor) is_stuck_ = false;
  switch (command.kind) {
    case kSelectDemo: select(find_demo(command.text, demos_)); break;
    case kNextDemo: select_neighbour(1); break;
    case kPreviousDemo: select_neighbour(-1); break;
    case kEdit: runner_->parameters().edit(command.text, command.value); break;
    case kReset: runner_->parameters().reset(command.text); break;
    case kResetView: runner_->reset_view(); break;
    case kPoint: runner_->point(command.pointer); break;
    case kMoveCursor: runner_->set_cursor(command.cursor); break;
    case kTogglePause: is_paused_ = !is_paused_; break;
    case kStep: is_paused_ = is_step_pending_ = true; break;
    case kRestart:
      time_ = 0;
      runner_->demo().restart();
      break;
    case kToggleKernel:
      kernel_ = kernel_ == Kernel::kTuned ? Kernel::kSimple : Kernel::kTuned;
      runner_->set_kernel(kernel_);
      break;
    case kToggleDevice: toggle_device(); break;
    case kVerify: is_verify_pending_ = true; break;
    case kOpen: return open(command.text);
    case kSavePreset:
      save_preset(command.text, *runner_, Consent::kGiven);
      return Notice{.text = "Saved " + command.text, .saved = command.text};
    case kSaveResult:
      require_writable(command.text);
      pending_result_path_ = command.text;
      if (!runner_->work().is_partial) break;
      return Notice{
          .text = fmt::format("{} will be saved when the work is done", pending_result_path_.filename().string())};
    case kSaveSource: return save_source(command.text);
    default: break;
  }
  return std::nullopt;
}

std::optional<Notice> Session::step(Size view, double seconds) {
  std::optional<Notice> opened = finish_opening();
  if (is_stuck_) return std::nullopt;
  const bool advances = !is_paused_ || std::exchange(is_step_pending_, false);
  if (advances) time_ += is_paused_ ? kFrameSeconds : std::min(seconds, kMaxFrameSeconds);
  try {
    runner_->step(view, time_, !advances);
    readouts_ = runner_->report(performance_.means().rate);
    machine_.device.wait();  // so that a kernel's fault surfaces here, where it can be recovered from
  } catch (const DeviceLost& error) {
    if (waits_after_fault()) throw;
    move_to_cpu();
    throw std::runtime_error(
        fmt::format("{}. The CPU has taken over; start kernelscope again for the GPU.", error.what()));
  } catch (...) {
    recover();
    throw;
  }
  last_good_ = runner_->setup();
  if (runner_->source().is_busy()) return opened;
  if (!pending_result_path_.empty() && !runner_->work().is_partial)
    return save_result(std::exchange(pending_result_path_, {}));
  // After the step, so that the canvas and the settings belong together.
  return std::exchange(is_verify_pending_, false) ? std::optional(verify()) : opened;
}

void Session::recover() {
  const std::optional<Setup> setup = std::exchange(last_good_, std::nullopt);
  if (runner_->has_source()) return;  // it must keep stepping, to notice when the file is saved
  is_stuck_ = !setup;
  if (!setup) return;
  if (setup->demo == runner_->info().name && setup->files == runner_->setup().files) {
    runner_->parameters().restore(setup->settings);  // which keeps a simulation's state
  } else {
    start(*setup, machine_);
  }
}

bool Session::record(double frame_ms, double draw_ms) {
  const StepTimes times = runner_->times();
  return performance_.record(frame_ms, times, draw_ms + times.paint_ms, runner_->work());
}

Status Session::status() const {
  const Machine machine = machine_.for_demo(runner_->info());
  return {demos_,      runner_.get(),           &performance_,         &readouts_, machine.route,
          machine.why, inspection_of(*runner_), runner_->has_source(), is_paused_};
}

}  // namespace kernelscope

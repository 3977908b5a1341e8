#include "app/modes/headless.h"

#include <fmt/core.h>

#include "app/gl/headless_context.h"
#include "app/io/file.h"
#include "app/modes/console.h"

namespace kernelscope {

Headless::Headless(const Options& options, GlNeed need) : options_(&options) {
  const Device device = requested_device(options.machine);
  if (device.is_gpu() && options.machine.interop == MachineRequest::Interop::kOn) need = GlNeed::kRequired;
  if (need != GlNeed::kNone) {
    try {
      context_ = open_headless_context(device.is_gpu() ? std::optional(device.info().ordinal) : std::nullopt);
    } catch (const Unavailable& error) {
      if (need == GlNeed::kRequired) throw;
      why_no_gl_ = error.what();
    }
  }
  machine_ = choose_machine(options.machine, context_.get());
  if (const std::optional<std::string> advice = advice_for(machine_, options.machine)) say(*advice);
}

std::unique_ptr<Runner> Headless::make_runner(const DemoInfo& demo, Sizes sizes) const {
  auto runner = std::make_unique<Runner>(demo, machine_.make_storage(), options_->setup, sizes);
  runner->set_kernel(options_->kernel);
  return runner;
}

Json Headless::json() const { return {{"device", machine_.device.name()}, {"route", name_of(machine_.route)}}; }

std::string Headless::heading() const {
  return fmt::format("{}, {} route{}\n", machine_.device.name(), name_of(machine_.route),
                     machine_.has_gl ? "" : ", no OpenGL");
}

void require_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
  require_writable(folder / "file");
}

}  // namespace kernelscope

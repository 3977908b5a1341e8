#include "app/modes/headless.h"

#include <fmt/core.h>

#include "app/core/console.h"
#include "app/demos/demo_table.h"
#include "app/gl/headless_context.h"
#include "kernels/runtime/errors.h"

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
  machine_ = options.setup.demo.empty()
                 ? choose_machine(options.machine, context_.get())
                 : choose_machine(options.machine, context_.get(), find_demo(options.setup.demo));
  if (const std::optional<std::string> advice = advice_for(machine_, options.machine)) say(*advice);
}

std::unique_ptr<Runner> Headless::make_runner(const DemoInfo& demo, Sizes sizes) const {
  const Machine demo_machine = machine_.for_demo(demo);
  if (demo_machine.device != machine_.device) say("on the CPU: " + demo_machine.why);
  auto runner = std::make_unique<Runner>(demo, demo_machine.make_storage(), options_->setup, sizes);
  runner->set_kernel(options_->kernel);
  // In a run of every demo, a machine with no compiler must not hold up the others.
  if (!options_->setup.demo.empty()) runner->compile();
  return runner;
}

Json Headless::json() const { return {{"device", machine_.device.name()}, {"route", name_of(machine_.route)}}; }

std::string Headless::heading() const {
  return fmt::format("{}, {} route{}\n", machine_.device.name(), name_of(machine_.route),
                     machine_.has_gl ? "" : ", no OpenGL");
}

}  // namespace kernelscope

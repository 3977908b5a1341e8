#include "app/window/restart.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/os/subprocess.h"
#include "app/window/command_line.h"

namespace kernelscope {

void restart_process(const Runner& runner, const Options& options, const FrontEnd& window, const std::string& fault) {
  Words command{own_program(), "--held=" + fault};
  std::ranges::copy(window.prepare_for_restart(), std::back_inserter(command));
  command.push_back(fmt::format("--device={}", runner.frame().device.info().ordinal));
  std::ranges::copy(options.restart_flags, std::back_inserter(command));
  std::ranges::copy(arguments_of(runner), std::back_inserter(command));
  become(command);
}

}  // namespace kernelscope

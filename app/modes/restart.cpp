#include "app/modes/restart.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>
#include <system_error>

#include "app/core/preset.h"
#include "app/io/subprocess.h"

namespace kernelscope {

std::optional<ExitStatus> Restarter::split() const {
  Words command{own_program()};  // before a build can replace it
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start the window");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    return std::nullopt;
  }
  int status = 0;
  waitpid(child, &status, 0);
  std::istringstream request(request_.contents());
  for (std::string word; std::getline(request, word, '\0');) command.push_back(word);
  if (command.size() > 1) become(command);
  return static_cast<ExitStatus>(shell_status(status));
}

void Restarter::ask_for_restart(const Runner& runner, const Options& options, Size window,
                                const std::string& fault) const {
  Words arguments{fmt::format("--size={}x{}", window.width, window.height), "--held=" + fault};
  const Device device = runner.frame().device;
  if (device.is_gpu()) arguments.push_back(fmt::format("--device={}", device.info().ordinal));
  std::ranges::copy(options.lasting_flags, std::back_inserter(arguments));
  std::ranges::copy(arguments_of(runner), std::back_inserter(arguments));
  if (!device.is_gpu()) arguments.emplace_back("--interop=auto");  // the user may have left the GPU since giving "on"
  for (const std::string& word : arguments) dprintf(request_.descriptor(), "%s%c", word.c_str(), '\0');
  constexpr unsigned kSecondsToEnd = 5;  // in case GL waits for a kernel that will never finish
  alarm(kSecondsToEnd);
}

}  // namespace kernelscope

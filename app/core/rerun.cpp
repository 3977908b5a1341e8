#include "app/core/rerun.h"

#include <algorithm>
#include <thread>

#include "app/core/console.h"
#include "app/os/signals.h"
#include "app/os/source_watch.h"
#include "app/os/subprocess.h"

namespace kernelscope {

void rerun_at_each_save(Words arguments, std::span<const std::filesystem::path> sources,
                        const std::filesystem::path& other_file) {
  // What follows "--" belongs to the user's own program.
  const auto separator = std::ranges::find(arguments, "--");
  arguments.erase(std::remove(arguments.begin(), separator, "--watch"), separator);
  arguments.insert(arguments.begin(), own_program());
  for (;;) {
    std::vector<SourceWatch> watches(sources.begin(), sources.end());
    if (!other_file.empty()) watches.front().add(other_file);
    // Each run is a process of its own, since CUDA cannot recover from a kernel's fault.
    Subprocess run(arguments, Subprocess::Output::kPassedOn);
    const AtStop stop([&] { run.terminate(); });
    for (bool is_running = true; std::ranges::none_of(watches, &SourceWatch::has_changed);) {
      if (is_running && !run.is_running()) {
        say("status " + std::to_string(run.wait()) + "; waiting for a save, or Ctrl-C");
        is_running = false;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
}

}  // namespace kernelscope

#include "app/io/signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

namespace kernelscope {
namespace {

std::atomic<const char*>& unfinished_file() {
  constinit static std::atomic<const char*> file = nullptr;
  return file;
}

void stop(int signal) {
  constinit static std::atomic_flag is_stopping;
  if (is_stopping.test_and_set()) return;  // `timeout` signals twice, and another thread may get the second
  if (const char* file = unfinished_file()) unlink(file);
  constexpr std::string_view kMessage = "kernelscope: interrupted; no file is left half written\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  // A shell stops its loop only if the child ends by the signal.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, stop) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
  // Unlike SIG_IGN, a handler is not passed on to ffmpeg and the compiler.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int /*signal*/) {});
}

Unfinished::Unfinished(const std::filesystem::path& file) { unfinished_file() = file.c_str(); }
Unfinished::~Unfinished() { unfinished_file() = nullptr; }

}  // namespace kernelscope

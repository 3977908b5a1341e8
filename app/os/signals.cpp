#include "app/os/signals.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace kernelscope {
namespace {

struct State {
  std::atomic<int> signal = 0;
  std::atomic<bool> expects_signal = false;
  sem_t has_signal{};
  // An action may write a file, so the two lists have a lock each.
  std::mutex actions_lock;
  std::list<std::function<void()>> actions;
  std::mutex files_lock;
  std::list<std::filesystem::path> files;
};

/// Never destroyed, because a signal may come while the program exits.
State& state() {
  static auto* const only = new State();
  return *only;
}

/// A handler may call almost nothing, so it only wakes a thread.
void note_signal(int signal) {
  int none = 0;
  if (state().signal.compare_exchange_strong(none, signal)) sem_post(&state().has_signal);
}

/// The locks are never released, so that other threads cannot start or drop anything meanwhile.
void clean_up() {
  state().actions_lock.lock();
  for (const auto& action : state().actions) action();
  state().files_lock.lock();
  for (const std::filesystem::path& file : state().files) unlink(file.c_str());
}

void stop_at_signal() {
  while (sem_wait(&state().has_signal) != 0) continue;
  clean_up();
  if (state().expects_signal && state().signal != SIGHUP) _exit(0);
  std::fputs("kernelscope: interrupted; no file is left half written\n", stderr);
  // A shell stops its loop only if the child ends by the signal.
  std::signal(state().signal, SIG_DFL);
  std::raise(state().signal);
}

}  // namespace

void handle_signals() {
  sem_init(&state().has_signal, 0, 0);
  std::thread(stop_at_signal).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, note_signal) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
  // Unlike SIG_IGN, a handler is not passed on to ffmpeg and the compiler.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int /*signal*/) {});
  // Xlib calls exit() when its server goes away.
  std::atexit([] {
    wait_if_stopping();
    clean_up();
  });
}

void expect_signal_to_stop() { state().expects_signal = true; }

void wait_if_stopping() {
  while (state().signal != 0) pause();
}

AtStop::AtStop(std::function<void()> action) {
  const std::scoped_lock lock(state().actions_lock);
  entry_ = state().actions.insert(state().actions.end(), std::move(action));
}

AtStop::~AtStop() {
  const std::scoped_lock lock(state().actions_lock);
  state().actions.erase(entry_);
}

Uninterrupted::Uninterrupted() : lock_(state().files_lock) {}

Unfinished::Unfinished(const std::filesystem::path& file) {
  const std::scoped_lock lock(state().files_lock);
  entry_ = state().files.insert(state().files.end(), file);
}

Unfinished::~Unfinished() {
  const std::scoped_lock lock(state().files_lock);
  state().files.erase(entry_);
}

}  // namespace kernelscope

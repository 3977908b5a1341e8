#include "app/core/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdio>
#include <iostream>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

namespace kernelscope {
namespace {

constexpr auto kRedrawInterval = std::chrono::milliseconds(200);
constexpr int kBarWidth = 30;
constexpr const char* kWipeLine = "\r\033[K";

std::atomic<bool>& is_bar_shown() {
  static std::atomic<bool> is_shown = false;
  return is_shown;
}

void wipe_bar() {
  if (is_bar_shown().exchange(false)) std::cerr << kWipeLine;
}

}  // namespace

void say(std::string_view message) {
  std::string line(message);
  std::ranges::replace_if(line, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  wipe_bar();
  std::cerr << "kernelscope: " + line + '\n';
}

void say_once(const std::string& message) {
  static std::mutex mutex;
  static std::set<std::string> said;
  const std::scoped_lock lock(mutex);
  if (said.insert(message).second) say(message);
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::system_error(errno, std::generic_category());
}

Progress::Progress(std::string what, int total)
    : what_(std::move(what)), total_(total), next_draw_(std::chrono::steady_clock::now() + kRedrawInterval) {}

Progress::~Progress() {
  if (is_shown_) wipe_bar();
}

void Progress::advance() {
  ++done_;
  const auto now = std::chrono::steady_clock::now();
  if (done_ == total_ || now < next_draw_ || isatty(STDERR_FILENO) == 0) return;
  next_draw_ = now + kRedrawInterval;
  is_shown_ = is_bar_shown() = true;
  const std::string filled(std::int64_t{kBarWidth} * done_ / total_, '#');
  std::cerr << fmt::format("\r{} [{:<{}}] {}/{}", what_, filled, kBarWidth, done_, total_);
}

}  // namespace kernelscope

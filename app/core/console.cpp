#include "app/core/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <iostream>

namespace kernelscope {
namespace {

constexpr auto kRedrawInterval = std::chrono::milliseconds(200);
constexpr int kBarWidth = 30;

}  // namespace

void say(std::string_view message) {
  std::string line(message);
  std::ranges::replace_if(line, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  std::cerr << "kernelscope: " + line + '\n';
}

Progress::Progress(std::string what, int total)
    : what_(std::move(what)), total_(total), next_draw_(std::chrono::steady_clock::now() + kRedrawInterval) {}

Progress::~Progress() {
  if (is_shown_) std::cerr << "\r\033[K";
}

void Progress::advance() {
  ++done_;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_ || isatty(STDERR_FILENO) == 0) return;
  next_draw_ = now + kRedrawInterval;
  is_shown_ = true;
  const std::string filled(std::int64_t{kBarWidth} * done_ / total_, '#');
  std::cerr << fmt::format("\r{} [{:<{}}] {}/{}", what_, filled, kBarWidth, done_, total_);
}

}  // namespace kernelscope

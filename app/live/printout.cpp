#include "app/live/printout.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>

#include "app/core/console.h"
#include "app/os/text.h"

namespace kernelscope::live {
namespace {

constexpr std::array kStreams{STDOUT_FILENO, STDERR_FILENO};
constexpr std::size_t kMaxForwardedLines = 500;
constexpr std::size_t kMaxLinesInPanel = 6;

StdoutCapture* current_capture = nullptr;

}  // namespace

StdoutCapture::StdoutCapture() {
  current_capture = this;
  std::fflush(stdout);
  for (std::size_t i = 0; i < kStreams.size(); ++i)
    originals_.at(i) = Descriptor(fcntl(kStreams.at(i), F_DUPFD_CLOEXEC, 0));
  for (const int stream : kStreams) dup2(file_.descriptor(), stream);
}

StdoutCapture::~StdoutCapture() { end_current(); }

void StdoutCapture::end_current() {
  const StdoutCapture* capture = std::exchange(current_capture, nullptr);
  if (capture == nullptr) return;
  std::fflush(stdout);
  for (std::size_t i = 0; i < kStreams.size(); ++i) dup2(capture->originals_.at(i).number(), kStreams.at(i));
}

std::string StdoutCapture::captured() const {
  std::fflush(stdout);
  return file_.contents();
}

void Printout::add(const std::string& text) {
  if (text.empty()) return;
  latest_ = first_lines(text, kMaxLinesInPanel);
  if (lines_ >= kMaxForwardedLines) return;
  std::cerr << first_lines(text, kMaxForwardedLines - lines_) << '\n';
  lines_ += split_lines(text).size();
  if (lines_ >= kMaxForwardedLines) {
    say(fmt::format("after {} lines, printf goes on only in the readouts", kMaxForwardedLines));
  }
}

}  // namespace kernelscope::live

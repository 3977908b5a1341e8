#include "tests/support/process.h"

#include <chrono>
#include <thread>

namespace kernelscope {

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(45);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
  return true;
}

Ended run_to_end(const Words& command, const std::filesystem::path& folder) {
  Process process(command, folder);
  const int status = process.wait();
  return {status, process.out(), process.err()};
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace kernelscope

// The threads of a batch. Each takes the next file, and reads, filters and writes it.
#pragma once

#include <atomic>
#include <mutex>
#include <semaphore>
#include <thread>

#include "app/cli/options.h"
#include "app/core/console.h"

namespace kernelscope {

class BatchWorkers {
 public:
  struct Item {
    std::filesystem::path input;
    std::filesystem::path output;
    std::string error{};  // empty if all went well
  };

  /// Starts a thread for each core, or fewer if files that take `bytes_each` would not fit into memory side by side.
  /// Each reads a file, and then waits for finish_on().
  BatchWorkers(const Options& options, std::span<Item> items, std::size_t bytes_each);
  ~BatchWorkers();
  BatchWorkers(const BatchWorkers&) = delete;
  BatchWorkers& operator=(const BatchWorkers&) = delete;

  /// Returns when every item is written or has its error. A failure that would hit every later file too, such as a
  /// full disk or a lost GPU, ends the work and is thrown.
  void finish_on(Device device);

 private:
  void work();
  void convert(const Item& item);
  /// How many files fit into half of what is free on `device`; at least 1.
  [[nodiscard]] int files_that_fit(Device device, int wanted) const;

  const Options* options_;
  std::span<Item> items_;
  std::size_t bytes_each_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> is_cancelled_ = false;
  Device device_ = Device::cpu();
  std::counting_semaphore<> device_slots_{0};  // one for each file that the device may hold at once
  std::mutex lock_;                            // for the two below
  Progress progress_;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace kernelscope

#include "app/modes/batch_workers.h"

#include <algorithm>

#include "app/demos/demo_table.h"
#include "app/io/data_file.h"
#include "app/modes/headless.h"
#include "app/os/file.h"
#include "kernels/runtime/free_memory.h"

namespace kernelscope {

BatchWorkers::BatchWorkers(const Options& options, std::span<Item> items, std::size_t bytes_each)
    : options_(&options),
      items_(items),
      bytes_each_(bytes_each),
      progress_(options.setup.demo, static_cast<int>(items.size())) {
  const int cores = cpu_threads();
  const int count = files_that_fit(Device::cpu(), std::min(cores, static_cast<int>(items.size())));
  for (int i = 0; i < count; ++i) {
    threads_.emplace_back([this, share = divide_up(cores, count)] {
      set_cpu_threads(share);
      work();
    });
  }
}

BatchWorkers::~BatchWorkers() {
  is_cancelled_ = true;
  device_slots_.release(std::ssize(threads_));
}

int BatchWorkers::files_that_fit(Device device, int wanted) const {
  return static_cast<int>(std::clamp<std::size_t>(free_bytes(device) / 2 / (bytes_each_ + 1), 1, wanted));
}

void BatchWorkers::finish_on(Device device) {
  constexpr int kFilesOnGpu = 4;  // enough that their copies overlap
  device_ = device;
  device_slots_.release(device.is_gpu() ? files_that_fit(device, kFilesOnGpu) : std::ssize(threads_));
  threads_.clear();
  if (failure_) std::rethrow_exception(failure_);
}

void BatchWorkers::work() {
  for (std::size_t index = next_++; index < items_.size() && !is_cancelled_; index = next_++) {
    Item& item = items_[index];
    std::exception_ptr failure;
    try {
      convert(item);
    } catch (const InputError& error) {
      item.error = error.what();
    } catch (const Unavailable& error) {
      item.error = about_file(item.input, error.what());
    } catch (const std::bad_alloc&) {
      item.error = about_file(item.input, "too little memory on the host");
    } catch (...) {
      failure = std::current_exception();
      is_cancelled_ = true;
    }
    const std::scoped_lock lock(lock_);
    if (!failure_) failure_ = failure;
    if (!item.error.empty()) say(item.error);
    progress_.advance();
  }
}

void BatchWorkers::convert(const Item& item) {
  Setup setup = options_->setup;
  setup.files = {item.input};
  auto runner = std::make_unique<Runner>(find_demo(setup.demo), std::make_unique<DeviceStorage>(Device::cpu()), setup,
                                         Sizes::kSameEverywhere);
  runner->set_kernel(options_->kernel);
  Data result;
  {
    device_slots_.acquire();
    const auto release = [](std::counting_semaphore<>* slots) { slots->release(); };
    const std::unique_ptr<std::counting_semaphore<>, decltype(release)> slot(&device_slots_);
    if (is_cancelled_) return;
    device_.make_current();
    if (device_.is_gpu()) runner->move_to(std::make_unique<DeviceStorage>(device_));
    for (int frame = 0; frame < options_->frames.value_or(1); ++frame)
      runner->step(options_->size_or_default(), options_->time + (frame * kFrameSeconds));
    result = runner->demo().results(runner->canvas(), extension_of(item.output));
    runner.reset();
  }
  write_data(item.output, result);
}

}  // namespace kernelscope

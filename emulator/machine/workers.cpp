#include "emulator/machine/workers.h"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace kernelscope::emulator {
namespace {

class Workers {
 public:
  void share(int helpers, const std::function<void()>& work) {
    const std::unique_lock is_ours(in_use_, std::try_to_lock);
    if (!is_ours) {
      work();
      return;
    }
    std::unique_lock lock(mutex_);
    for (; threads_ < helpers; ++threads_) std::thread([this] { serve(); }).detach();
    work_ = &work;
    vacancies_ = helpers;
    lock.unlock();
    has_work_.notify_all();
    work();
    lock.lock();
    vacancies_ = 0;
    is_done_.wait(lock, [this] { return working_ == 0; });
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      has_work_.wait(lock, [this] { return vacancies_ > 0; });
      --vacancies_;
      ++working_;
      lock.unlock();
      (*work_)();
      lock.lock();
      if (--working_ == 0) is_done_.notify_all();
    }
  }

  std::mutex in_use_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable is_done_;
  const std::function<void()>* work_ = nullptr;
  int threads_ = 0;
  int vacancies_ = 0;
  int working_ = 0;
};

}  // namespace

int host_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? std::max(CPU_COUNT(&allowed), 1) : 1;
}

void share_work(int helpers, const std::function<void()>& work) {
  static Workers& workers = *new Workers;  // never destroyed, since a program may launch from its exit handlers
  helpers > 0 ? workers.share(helpers, work) : work();
}

}  // namespace kernelscope::emulator

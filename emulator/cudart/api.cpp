// The state behind every call, and the calls that read the last error.
#include "emulator/cudart/api.h"

#include <cstdio>
#include <mutex>

#include "emulator/cudart/reporting.h"

namespace kernelscope::emulator::cudart {
namespace {

struct Runtime {
  std::mutex mutex;
  std::unique_ptr<Machine> machine;
  std::unique_ptr<Analyzer> analyzer;
  std::vector<std::function<void()>> reset_actions;
  cudaError_t sticky_error = cudaSuccess;
  /// A real launch returns before its kernel fails, so cudaGetLastError knows nothing until another call has failed.
  bool has_returned_sticky_error = false;
  Word last_handle = 0x1000;  // the smallest numbers stand for the default streams
};

Runtime& runtime() {
  static Runtime& one = *new Runtime;  // never destroyed, since exit handlers may call CUDA
  return one;
}

thread_local cudaError_t last_error = cudaSuccess;
thread_local bool is_in_callback = false;

cudaError_t result_of(void (*invoke)(const void*), const void* body, AfterFault after_fault) {
  if (is_in_callback) return cudaErrorNotPermitted;
  const std::scoped_lock lock(runtime().mutex);
  if (sticky_error() != cudaSuccess && after_fault == AfterFault::kFails) {
    runtime().has_returned_sticky_error = true;
    return runtime().sticky_error;
  }
  try {
    invoke(body);
    return cudaSuccess;
  } catch (const Error& error) {
    return error.code;
  } catch (const Fault& fault) {
    report_finding(fault.finding);
    return cudaErrorInvalidValue;
  } catch (const Unsupported& unsupported) {
    end_as_unsupported(unsupported.what());
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  }
}

/// Gives up the lock for as long as it lives.
struct CallbackScope {
  CallbackScope() {
    is_in_callback = true;
    runtime().mutex.unlock();
  }
  ~CallbackScope() {
    runtime().mutex.lock();
    is_in_callback = false;
  }
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;
};

}  // namespace

cudaError_t run_call(void (*invoke)(const void*), const void* body, AfterFault after_fault) {
  const cudaError_t result = result_of(invoke, body, after_fault);
  if (result != cudaSuccess) last_error = result;
  return result;
}

Machine& machine() {
  std::unique_ptr<Machine>& current = runtime().machine;
  if (!current) {
    current = std::make_unique<Machine>(request().settings);
    current->print = [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); };
  }
  return *current;
}

Analyzer& analyzer() {
  if (!runtime().analyzer) runtime().analyzer = std::make_unique<Analyzer>(machine());
  return *runtime().analyzer;
}

void set_sticky_error(cudaError_t code) { runtime().sticky_error = code; }
cudaError_t sticky_error() { return runtime().sticky_error; }

void call_back(const std::function<void()>& function) {
  const CallbackScope scope;
  function();
}

void on_reset(std::function<void()> action) { runtime().reset_actions.push_back(std::move(action)); }

void reset_device() {
  for (const std::function<void()>& action : runtime().reset_actions) action();
  runtime().analyzer.reset();
  runtime().machine.reset();
  runtime().sticky_error = cudaSuccess;
  runtime().has_returned_sticky_error = false;
  last_error = cudaSuccess;
}

Word new_handle() { return ++runtime().last_handle; }

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaPeekAtLastError() {
  const std::scoped_lock lock(runtime().mutex);
  return runtime().has_returned_sticky_error ? runtime().sticky_error : last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return error;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace kernelscope::emulator::cudart

// What all the entry points share: the lock, the machine, and the way from an exception to CUDA's error code.
#pragma once

#include <cuda_runtime_api.h>

#include <bit>

#include "emulator/analysis/analyzer.h"

/// nvcc's --default-stream=per-thread adds a suffix to the name of each function that uses a stream.
#define PER_THREAD_NAME(name, suffix) decltype(name) name##_##suffix __attribute__((alias(#name)))

namespace kernelscope::emulator::cudart {

/// Thrown to end a call of the runtime API, which then returns the code.
struct Error : std::exception {
  explicit Error(cudaError_t its_code) : code(its_code) {}

  cudaError_t code;
};

inline void require(bool holds, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!holds) throw Error(otherwise);
}

inline void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }
inline void require_flags(unsigned flags, unsigned known) { require((flags & ~known) == 0); }

/// What an argument points to, which must not be null.
template <typename T>
T& deref(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

inline Word address_of(const void* pointer) { return std::bit_cast<Word>(pointer); }
inline void* pointer_to(Word address) { return std::bit_cast<void*>(address); }

enum class AfterFault : std::uint8_t { kFails, kRuns };

cudaError_t run_call(void (*invoke)(const void*), const void* body, AfterFault after_fault);

/// Runs the body of an entry point under the lock, and turns what it throws into the call's result. A Fault is also
/// reported, and Unsupported ends the process. Everything below may be used only inside such a body.
template <typename Body>
cudaError_t api(const Body& body, AfterFault after_fault = AfterFault::kFails) {
  return run_call([](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body, after_fault);
}

Machine& machine();
Analyzer& analyzer();

/// After a kernel's fault, calls fail with this code until the device is reset. CUDA calls such an error sticky.
void set_sticky_error(cudaError_t code);
cudaError_t sticky_error();

/// Runs the program's own code without the lock, since it may wait for a thread that is calling CUDA.
void call_back(const std::function<void()>& function);

void on_reset(std::function<void()> action);
/// Forgets the sticky error, the machine and all that is on it.
void reset_device();

/// Returns the device's single instance of T, which a reset replaces by a fresh one. It is never destroyed, since exit
/// handlers may call CUDA.
template <typename T>
T& device_state() {
  static T* state = nullptr;
  if (state == nullptr) {
    state = new T();
    on_reset([] { *state = T(); });
  }
  return *state;
}

/// No number is given twice, so a handle that was destroyed, or is of another type, is always noticed.
Word new_handle();

/// The objects that a program knows by handles, such as its streams.
template <typename Handle, typename T, cudaError_t IfUnknown = cudaErrorInvalidResourceHandle>
struct Handles {
  std::map<Handle, T> objects;

  Handle add(T object) { return objects.emplace(std::bit_cast<Handle>(new_handle()), std::move(object)).first->first; }
  T& at(Handle handle) {
    const auto found = objects.find(handle);
    require(found != objects.end(), IfUnknown);
    return found->second;
  }
  void remove(Handle handle) { require(objects.erase(handle) == 1, IfUnknown); }
};

}  // namespace kernelscope::emulator::cudart

#include "kernels/runtime/timer.h"

#if KERNELSCOPE_CUDA
#include "kernels/runtime/cuda_check.h"
#endif

namespace kernelscope {

Timer::Timer([[maybe_unused]] Device device) {
#if KERNELSCOPE_CUDA
  if (!device.is_gpu()) return;
  for (Mark* each : {&start_, &stop_}) {
    cudaEvent_t event = nullptr;
    KS_CUDA(cudaEventCreate(&event));
    each->event.reset(event);
  }
#endif
}

void Timer::DestroyEvent::operator()([[maybe_unused]] CUevent_st* event) const noexcept {
#if KERNELSCOPE_CUDA
  forgive(cudaEventDestroy(event));
#endif
}

void Timer::mark(Mark& mark) {
  mark.time = std::chrono::steady_clock::now();
#if KERNELSCOPE_CUDA
  if (mark.event) KS_CUDA(cudaEventRecord(mark.event.get()));
#endif
}

double Timer::milliseconds() const {
#if KERNELSCOPE_CUDA
  if (stop_.event) {
    float elapsed = 0;
    KS_CUDA(cudaEventSynchronize(stop_.event.get()));
    KS_CUDA(cudaEventElapsedTime(&elapsed, start_.event.get(), stop_.event.get()));
    return elapsed;
  }
#endif
  return std::chrono::duration<double, std::milli>(stop_.time - start_.time).count();
}

}  // namespace kernelscope

// The checks of the programs in this folder, which must pass on the emulator and on a real GPU alike.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

inline void expect(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  std::printf("%s:%d: failed: %s (the last error is %s)\n", file, line, text, cudaGetErrorName(cudaGetLastError()));
  std::exit(1);
}

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) EXPECT((__VA_ARGS__) == cudaSuccess)
/// The error is also the thread's last one, until that is read.
#define FAILS(code, ...) \
  EXPECT((__VA_ARGS__) == (code) && cudaGetLastError() == (code) && cudaGetLastError() == cudaSuccess)

template <typename T>
T fetch(const T* on_device) {
  T value{};
  OK(cudaMemcpy(&value, on_device, sizeof(T), cudaMemcpyDeviceToHost));
  return value;
}

template <typename T>
T* device_zeros(size_t count) {
  T* pointer = nullptr;
  OK(cudaMalloc(&pointer, count * sizeof(T)));
  OK(cudaMemset(pointer, 0, count * sizeof(T)));
  OK(cudaDeviceSynchronize());
  return pointer;
}

inline int passed() {
  OK(cudaDeviceSynchronize());
  OK(cudaGetLastError());
  std::puts("passed");
  return 0;
}

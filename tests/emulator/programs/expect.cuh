// For programs that check themselves. They give the same results on a real GPU.
#pragma once

#include <vector>

#include "../runtime/expect.cuh"

/// An array on the device that starts as zeros.
template <typename T>
class Array {
 public:
  explicit Array(std::size_t count) : Array(std::vector<T>(count)) {}
  explicit Array(const std::vector<T>& values) : count_(values.size()) {
    EXPECT(cudaMalloc(&data_, count_ * sizeof(T)) == cudaSuccess);
    EXPECT(cudaMemcpy(data_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice) == cudaSuccess);
  }
  ~Array() { cudaFree(data_); }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(count_);
    EXPECT(cudaMemcpy(values.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost) == cudaSuccess);
    return values;
  }

 private:
  std::size_t count_;
  T* data_ = nullptr;
};

// Thrust, and through it CUB, whose scans and sorts have blocks wait for each other.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>

#include "expect.cuh"

namespace {

std::vector<int> on_host(const thrust::device_vector<int>& values) {
  std::vector<int> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): that fails the test, as it should
  std::vector<int> expected(100'003);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<int>(i * 7919 % 10007) - 5000;
  thrust::device_vector<int> values(expected.begin(), expected.end());
  EXPECT(thrust::reduce(values.begin(), values.end()) == std::accumulate(expected.begin(), expected.end(), 0));
  thrust::sort(values.begin(), values.end());
  std::sort(expected.begin(), expected.end());  // NOLINT(modernize-use-ranges): nvcc's default is C++17
  EXPECT(on_host(values) == expected);
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  EXPECT(on_host(values) == expected);
  std::puts("passed");
}

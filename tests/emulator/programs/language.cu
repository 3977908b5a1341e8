// What CUDA C++ lets one thread do: calls of every kind, each kind of memory, printf, the mathematical library, and
// tensor cores.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include <cmath>

#include "expect.cuh"

namespace {

struct Triple {
  double sum;
  char letters[3];
};

__constant__ int weights[4] = {1, 10, 100, 1000};
__device__ int table[3] = {7, 8, 9};
__device__ int* middle = &table[1];

// NOLINTNEXTLINE(misc-no-recursion)
__device__ __noinline__ Triple fibonacci(int n, Triple seed) {
  if (n < 2) return {seed.sum * n, {seed.letters[2], 0, seed.letters[0]}};
  Triple first = fibonacci(n - 1, seed);
  first.sum += fibonacci(n - 2, seed).sum;
  return first;
}

/// The compiler relies on the alignment, and may compute an address with `or` in place of `add`.
__device__ __noinline__ int aligned_element(int which) {
  alignas(64) volatile int values[16];
  for (int k = 0; k < 16; ++k) values[k] = k;
  return values[which % 16] + static_cast<int>(reinterpret_cast<std::size_t>(values) % 64);
}

__device__ int twice(int x) { return 2 * x; }
__device__ int squared(int x) { return x * x; }
__device__ int (*functions[2])(int) = {twice, squared};

struct Shape {
  __device__ virtual ~Shape() {}  // NOLINT(modernize-use-equals-default)
  [[nodiscard]] __device__ virtual int corners() const = 0;
};
template <int Count>
struct Polygon final : Shape {
  [[nodiscard]] __device__ int corners() const override { return Count; }
};

__global__ void call(int* out) {
  const int i = threadIdx.x;
  const Triple result = fibonacci(i % 11, {1, {'a', 'b', 'c'}});
  out[i] = static_cast<int>(result.sum) + (1000 * result.letters[0]);
  out[32 + i] = functions[i % 2](i) + aligned_element(i) - (i % 16);
  const Shape* shape = i % 3 == 0 ? static_cast<Shape*>(new Polygon<3>) : new Polygon<4>;
  out[64 + i] = shape->corners();
  delete shape;
}

struct Digits {
  int values[8];
};

__global__ void index_everywhere(int* out, Digits digits) {
  __shared__ int in_shared[32];
  const int i = threadIdx.x;
  int in_local[16];
  for (int k = 0; k < 16; ++k) in_local[(k * out[32]) % 16] = k + i;
  in_shared[i] = -i;
  __syncthreads();
  // One load, through pointers into four kinds of memory.
  const int* const places[4] = {&in_local[i % 16], &in_shared[31 - i], middle, &weights[i / 4 % 4]};
  out[i] = *places[i % 4] + (10000 * digits.values[i % 8]);
}

__global__ void print() {
  printf("%d|%5.2f|%-4s|%c|%llx|%u|%*.2s|%e|%%\n", -static_cast<int>(blockIdx.x), 3.14159F, "ab", 'z', 1ULL << 40U, 7U,
         3, "xyz", 1e-5);
}

__global__ void compute(const double* in, double* out) {
  const double x = in[threadIdx.x];
  const auto single = static_cast<float>(x);
  double* own = out + (std::size_t{8} * threadIdx.x);
  own[0] = sin(x * 1e9);
  own[1] = pow(x, 1.7);
  own[2] = erf(x) + lgamma(x) + atan2(x, 2.0);
  own[3] = sinf(single * 1048576);
  own[4] = expf(single) + log1pf(single) + cbrtf(single);
  own[5] = __half2float(__hfma(__float2half(single), __float2half(2), __float2half(1)));
  own[6] = __bfloat162float(__hmul(__float2bfloat16(single), __float2bfloat16(4)));
  own[7] = fmod(x * 1000, 7.0) + __vsadu4(0x01020304, 0x04030201) + __brev(1U << 31U);
}

template <int Rows, int Columns>
__global__ void multiply(const half* a, const half* b, float* c) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, Rows, Columns, 16, half, row_major> left;
  fragment<matrix_b, Rows, Columns, 16, half, col_major> right;
  fragment<accumulator, Rows, Columns, 16, float> sum;
  fill_fragment(sum, 0.5F);
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, Columns, mem_row_major);
}

template <int Rows, int Columns>
void test_tensor_cores() {
  std::vector<half> values(512);
  for (int i = 0; i < 512; ++i) values[i] = static_cast<float>((i * 7 % 13) - 6);
  const Array factors(values);
  const Array<float> product(256);
  multiply<Rows, Columns><<<1, 32>>>(factors.data(), factors.data(), product.data());
  const std::vector<float> actual = product.read();
  for (int i = 0; i < 256; ++i) {
    float expected = 0.5F;
    for (int k = 0; k < 16; ++k)
      expected +=
          static_cast<float>(values[(i / Columns * 16) + k]) * static_cast<float>(values[(i % Columns * 16) + k]);
    EXPECT(actual[i] == expected);
  }
}

void test_mathematics() {
  const std::vector<double> inputs{0.25, 1.5, 3.125, 9};
  const Array<double> results(32);
  compute<<<1, 4>>>(Array(inputs).data(), results.data());
  const std::vector<double> all = results.read();
  const double* own = all.data();
  for (const double x : inputs) {
    // CUDA's guide allows these functions a few units in the last place.
    const auto is_near = [](double actual, double expected, double unit) {
      return std::abs(actual - expected) <= 8 * unit * std::fmax(std::abs(expected), 1);
    };
    EXPECT(is_near(own[0], std::sin(x * 1e9), 0x1p-52) && is_near(own[1], std::pow(x, 1.7), 0x1p-52));
    EXPECT(is_near(own[2], std::erf(x) + std::lgamma(x) + std::atan2(x, 2.0), 0x1p-52));
    EXPECT(is_near(own[3], std::sin(x * 1048576), 0x1p-23) &&
           is_near(own[4], std::exp(x) + std::log1p(x) + std::cbrt(x), 0x1p-23));
    EXPECT(own[5] == (2 * x) + 1 && own[6] == 4 * x && own[7] == std::fmod(x * 1000, 7.0) + 9);
    own += 8;
  }
}

}  // namespace

int main() {
  EXPECT(cudaDeviceSetLimit(cudaLimitStackSize, 8192) == cudaSuccess);
  const Array<int> called(96);
  call<<<1, 32>>>(called.data());
  const std::vector<int> results = called.read();
  EXPECT(results[10] == 99055 && results[17] == 99008 && results[32 + 6] == 12 && results[32 + 7] == 49);
  EXPECT(results[64 + 3] == 3 && results[64 + 4] == 4);

  const Array found(std::vector(33, 3));
  index_everywhere<<<1, 32>>>(found.data(), {{0, 1, 2, 3, 4, 5, 6, 7}});
  EXPECT(found.read()[12] == 40016 && found.read()[5] == 49974 && found.read()[2] == 20008 &&
         found.read()[11] == 30100);

  test_mathematics();
  test_tensor_cores<16, 16>();
  test_tensor_cores<32, 8>();
  test_tensor_cores<8, 32>();
  print<<<1, 1>>>();
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  std::puts("passed");
}

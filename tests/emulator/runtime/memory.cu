// CUDA's calls for memory, copies, symbols, arrays, textures and surfaces.
#include <array>
#include <cstdint>
#include <numeric>

#include "expect.cuh"

namespace {

__device__ int counter = 7;
__constant__ int4 weights;

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }
__global__ void add_weights() { counter += weights.x + weights.w; }

__global__ void use_heap(int* result) {
  void* small = malloc(1 << 10);
  void* large = malloc(64 << 20);
  *result = static_cast<int>(small != nullptr && large == nullptr);
  free(small);
}

__global__ void read_linear(cudaTextureObject_t texture, float* out) { *out = tex1Dfetch<float>(texture, 5); }
__global__ void read_2d(cudaTextureObject_t texture, float x, float y, float* out) {
  *out = tex2D<float>(texture, x, y);
}
__global__ void read_3d(cudaTextureObject_t texture, float* out) { *out = tex3D<float>(texture, 1.5F, 2.5F, 3.5F); }
__global__ void read_layer(cudaTextureObject_t texture, float* out) {
  *out = tex2DLayered<float>(texture, 1.5F, 2.5F, 4);
}
__global__ void read_cube(cudaTextureObject_t texture, float* out) {
  *out = texCubemap<float>(texture, 0.25F, 1, 0.25F);
}

__global__ void negate(cudaSurfaceObject_t surface) {
  const int x = threadIdx.x * sizeof(float);
  const int y = threadIdx.y;
  surf2Dwrite(-surf2Dread<float>(surface, x, y), surface, x, y);
}

template <typename T>
std::array<T, 96> ramp() {
  std::array<T, 96> values{};
  std::iota(values.begin(), values.end(), 0);
  return values;
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void test_heap_limit() {
  size_t bytes = 0;
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  OK(cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize));
  EXPECT(bytes == 16 << 20);
  int* result = device_zeros<int>(1);
  use_heap<<<1, 1>>>(result);
  EXPECT(fetch(result) == 1);
  OK(cudaFree(result));
}

void test_copies() {
  const auto values = ramp<int>();
  int* a = device_zeros<int>(96);
  int* b = device_zeros<int>(96);
  OK(cudaMemcpy(a, values.data(), sizeof(values), cudaMemcpyHostToDevice));
  add<<<1, 96>>>(a, 100);
  OK(cudaMemcpy(b, a + 1, 8, cudaMemcpyDeviceToDevice));
  OK(cudaMemcpyPeer(b + 2, 0, a + 95, 0, 4));
  OK(cudaMemset(b + 3, 0x101, 2));
  std::array<int, 5> back{};
  OK(cudaMemcpy(back.data(), b, sizeof(back), cudaMemcpyDefault));
  EXPECT(back == std::array{101, 102, 195, 0x101, 0});
  EXPECT(type_of(a + 5) == cudaMemoryTypeDevice && type_of(back.data()) == cudaMemoryTypeUnregistered);

  FAILS(cudaErrorInvalidValue, cudaFree(a + 1));
  OK(cudaFree(a));
  OK(cudaFree(b));
  OK(cudaFree(nullptr));
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  OK(cudaMemGetInfo(&free_bytes, &total_bytes));
  FAILS(cudaErrorMemoryAllocation, cudaMalloc(&a, 2 * total_bytes));
}

void test_pitched_copies() {
  auto values = ramp<char>();
  char* image = nullptr;
  size_t pitch = 0;
  OK(cudaMallocPitch(&image, &pitch, 12, 8));
  OK(cudaMemcpy2D(image, pitch, values.data(), 12, 12, 8, cudaMemcpyHostToDevice));
  OK(cudaMemset2D(image + pitch, pitch, 99, 2, 3));
  EXPECT(fetch(image + 3 * pitch + 1) == 99 && fetch(image + 3 * pitch + 2) == 38 && fetch(image + 4 * pitch) == 48);
  FAILS(cudaErrorInvalidPitchValue, cudaMemcpy2D(image, pitch, values.data(), 4, 12, 8, cudaMemcpyHostToDevice));
  OK(cudaFree(image));

  cudaPitchedPtr volume{};
  OK(cudaMalloc3D(&volume, {4, 4, 6}));
  OK(cudaMemset3D(volume, 1, {4, 4, 6}));
  const cudaMemcpy3DParms copy{.srcPos = {1, 1, 1},
                               .srcPtr = {values.data(), 4, 4, 4},
                               .dstPos = {0, 2, 3},
                               .dstPtr = volume,
                               .extent = {2, 2, 2},
                               .kind = cudaMemcpyHostToDevice};
  OK(cudaMemcpy3D(&copy));
  const char* row = static_cast<char*>(volume.ptr) + (4 * 4 + 3) * volume.pitch;
  EXPECT(fetch(row + 1) == 42 && fetch(row + 2) == 1);
  OK(cudaFree(volume.ptr));
}

void test_host_memory() {
  int* pinned = nullptr;
  int* mapped = nullptr;
  OK(cudaHostAlloc(&pinned, sizeof(int), cudaHostAllocMapped));
  OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
  *pinned = 1;
  add<<<1, 1>>>(mapped, 2);
  OK(cudaDeviceSynchronize());
  EXPECT(*pinned == 3 && type_of(pinned) == cudaMemoryTypeHost);
  OK(cudaFreeHost(pinned));

  alignas(4096) static std::array<int, 1024> page{5};
  OK(cudaHostRegister(page.data(), sizeof(page), cudaHostRegisterMapped));
  FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(page.data(), sizeof(page), cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&mapped, page.data(), 0));
  add<<<1, 1>>>(mapped, 2);
  // An ordinary variable stays usable, though it lies right beside the registered page.
  static int beside = 0;
  OK(cudaMemcpy(&beside, mapped, sizeof(int), cudaMemcpyDefault));
  OK(cudaDeviceSynchronize());
  EXPECT(page[0] == 7 && beside == 7);
  OK(cudaHostUnregister(page.data()));
  FAILS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(page.data()));
}

void test_pool() {
  cudaMemPool_t pool = nullptr;
  int* value = nullptr;
  std::uint64_t used = 0;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMallocAsync(&value, 1024, nullptr));
  OK(cudaMemsetAsync(value, 0, 1024));
  add<<<1, 1>>>(value, 4);
  EXPECT(fetch(value) == 4);
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  EXPECT(used >= 1024);
  OK(cudaFreeAsync(value, nullptr));
  OK(cudaDeviceSynchronize());
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  EXPECT(used == 0);
}

void test_symbols() {
  int value = 30;
  OK(cudaMemcpyToSymbol(weights, &value, sizeof(value), 3 * sizeof(int)));
  add_weights<<<1, 1>>>();
  OK(cudaMemcpyFromSymbol(&value, counter, sizeof(value)));
  void* address = nullptr;
  size_t bytes = 0;
  OK(cudaGetSymbolAddress(&address, counter));
  OK(cudaGetSymbolSize(&bytes, weights));
  EXPECT(value == 37 && fetch(static_cast<int*>(address)) == 37 && bytes == sizeof(int4));
  FAILS(cudaErrorInvalidSymbol, cudaGetSymbolSize(&bytes, value));

  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&value, counter, sizeof(value)));
  EXPECT(value == 7);
}

/// Holds 0, 1, 2 and so on, in rows of four.
cudaResourceDesc ramp_array(size_t depth, unsigned flags) {
  auto values = ramp<float>();
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{.resType = cudaResourceTypeArray};
  OK(cudaMalloc3DArray(&resource.res.array.array, &format, {4, 4, depth}, flags));
  const cudaMemcpy3DParms copy{.srcPtr = {values.data(), 16, 4, 4},
                               .dstArray = resource.res.array.array,
                               .extent = {4, 4, depth == 0 ? 1 : depth},
                               .kind = cudaMemcpyHostToDevice};
  OK(cudaMemcpy3D(&copy));
  return resource;
}

template <typename Kernel, typename... Coordinates>
float sample(const cudaResourceDesc& resource, const cudaTextureDesc& sampling, Kernel kernel,
             Coordinates... coordinates) {
  cudaTextureObject_t texture = 0;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  auto* out = device_zeros<float>(1);
  kernel<<<1, 1>>>(texture, coordinates..., out);
  const float value = fetch(out);
  OK(cudaFree(out));
  OK(cudaDestroyTextureObject(texture));
  return value;
}

void test_textures() {
  const cudaResourceDesc image = ramp_array(0, cudaArrayDefault);
  EXPECT(sample(image, {.filterMode = cudaFilterModeLinear}, read_2d, 2.0F, 1.5F) == 5.5F);
  EXPECT(sample(image, {.normalizedCoords = 1}, read_2d, 1.3F, 0.6F) == 9);
  EXPECT(sample(image, {.addressMode = {cudaAddressModeBorder}, .borderColor = {8}}, read_2d, -3.0F, 0.0F) == 8);
  EXPECT(sample(ramp_array(6, cudaArrayDefault), {}, read_3d) == 57);
  EXPECT(sample(ramp_array(6, cudaArrayLayered), {}, read_layer) == 73);
  EXPECT(sample(ramp_array(6, cudaArrayCubemap), {.normalizedCoords = 1}, read_cube) == 42);
  OK(cudaFreeArray(image.res.array.array));

  auto* values = device_zeros<float>(96);
  OK(cudaMemcpy(values, ramp<float>().data(), 96 * sizeof(float), cudaMemcpyHostToDevice));
  cudaResourceDesc memory{.resType = cudaResourceTypeLinear};
  memory.res.linear = {values, cudaCreateChannelDesc<float>(), 96 * sizeof(float)};
  EXPECT(sample(memory, {}, read_linear) == 5);
  memory.resType = cudaResourceTypePitch2D;
  memory.res.pitch2D = {values, cudaCreateChannelDesc<float>(), 10, 3, 32 * sizeof(float)};
  EXPECT(sample(memory, {}, read_2d, 20.0F, 2.0F) == 73);
  OK(cudaFree(values));
}

void test_surface() {
  const cudaResourceDesc image = ramp_array(0, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  OK(cudaCreateSurfaceObject(&surface, &image));
  negate<<<1, dim3(4, 4)>>>(surface);
  std::array<float, 4> corner{};
  OK(cudaMemcpy2DFromArray(corner.data(), 8, image.res.array.array, 8, 2, 8, 2, cudaMemcpyDeviceToHost));
  EXPECT(corner == std::array<float, 4>{-10, -11, -14, -15});
  OK(cudaDestroySurfaceObject(surface));
  OK(cudaFreeArray(image.res.array.array));
}

}  // namespace

int main() {
  test_heap_limit();
  test_copies();
  test_pitched_copies();
  test_host_memory();
  test_pool();
  test_symbols();
  test_textures();
  test_surface();
  return passed();
}

// CUDA's calls for the device's properties, launches, streams, events and graphs.
#include <array>
#include <cstring>
#include <thread>

#include "expect.cuh"

namespace {

/// The digits that a number ends up with show the order in which the kernels ran.
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

__global__ void __launch_bounds__(128) use_shared(int* out, int index) {
  extern __shared__ int words[];  // NOLINT(modernize-avoid-c-arrays)
  words[index] = index;
  __syncthreads();
  *out = words[index];
}

void count_call(void* calls) { ++*static_cast<int*>(calls); }

void test_properties() {
  cudaDeviceProp properties{};
  int value = 0;
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  EXPECT(value > 0 && value == properties.multiProcessorCount);
  EXPECT(properties.warpSize == 32 && properties.maxThreadsDim[2] == 64 && properties.sharedMemPerBlock == 48 << 10);

  cudaFuncAttributes attributes{};
  OK(cudaFuncGetAttributes(&attributes, use_shared));
  EXPECT(attributes.maxThreadsPerBlock == 128 && attributes.numRegs > 0 && attributes.sharedSizeBytes == 0);
  EXPECT(attributes.ptxVersion >= 50 && attributes.ptxVersion <= 10 * properties.major + properties.minor);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, append, 256, 0));
  EXPECT(value == properties.maxThreadsPerMultiProcessor / 256);
}

void test_errors() {
  int count = 0;
  OK(cudaGetDeviceCount(&count));
  FAILS(cudaErrorInvalidDevice, cudaSetDevice(count));
  EXPECT(std::strcmp(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue") == 0);
  EXPECT(std::strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory") == 0);

  // Each thread has its own last error, and a call that succeeds leaves it alone.
  EXPECT(cudaSetDevice(count) == cudaErrorInvalidDevice);
  std::thread([] { OK(cudaGetLastError()); }).join();
  OK(cudaSetDevice(0));
  FAILS(cudaErrorInvalidDevice, cudaPeekAtLastError());
}

void test_launches() {
  int* number = device_zeros<int>(1);
  int digit = 1;
  std::array<void*, 2> arguments{static_cast<void*>(&number), &digit};
  OK(cudaLaunchKernel(append, 1, 1, arguments.data()));
  OK(cudaLaunchCooperativeKernel(append, 1, 1, arguments.data()));
  const cudaLaunchConfig_t config{.gridDim = 1, .blockDim = 1};
  OK(cudaLaunchKernelEx(&config, append, number, 2));
  EXPECT(fetch(number) == 112);

  FAILS(cudaErrorInvalidValue, cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  OK(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60'000));
  use_shared<<<1, 1, 60'000>>>(number, 14'999);
  EXPECT(fetch(number) == 14'999);
  OK(cudaFree(number));
}

void test_streams_and_events(cudaStream_t first, cudaStream_t second) {
  int* number = device_zeros<int>(1);
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  float milliseconds = 0;
  int calls = 0;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, end));

  append<<<1, 1, 0, first>>>(number, 1);
  OK(cudaEventRecord(start, first));
  OK(cudaStreamWaitEvent(second, start));
  append<<<1, 1, 0, second>>>(number, 2);
  OK(cudaLaunchHostFunc(second, count_call, &calls));
  OK(cudaStreamAddCallback(second, [](cudaStream_t, cudaError_t, void* data) { count_call(data); }, &calls, 0));
  OK(cudaEventRecord(end, second));
  OK(cudaEventSynchronize(end));
  OK(cudaStreamQuery(second));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(fetch(number) == 12 && calls == 2 && milliseconds > 0);
  OK(cudaEventDestroy(start));
  OK(cudaEventDestroy(end));
  OK(cudaFree(number));
}

void run_graph(cudaGraphExec_t executable, cudaStream_t stream) {
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
}

void test_capture(cudaStream_t first, cudaStream_t second) {
  int* number = device_zeros<int>(1);
  cudaEvent_t event = nullptr;
  cudaGraph_t graph = nullptr;
  OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, first>>>(number, 1);
  OK(cudaEventRecord(event, first));
  OK(cudaStreamWaitEvent(second, event));
  append<<<1, 1, 0, second>>>(number, 2);
  OK(cudaEventRecord(event, second));
  OK(cudaStreamWaitEvent(first, event));
  append<<<1, 1, 0, first>>>(number, 3);
  OK(cudaStreamEndCapture(first, &graph));
  size_t nodes = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT(nodes == 3 && fetch(number) == 0);

  cudaGraphExec_t executable = nullptr;
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphDestroy(graph));
  run_graph(executable, first);
  run_graph(executable, second);
  EXPECT(fetch(number) == 123123);
  OK(cudaGraphExecDestroy(executable));

  OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  FAILS(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(first));
  FAILS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(first, &graph));
  OK(cudaEventDestroy(event));
  OK(cudaFree(number));
}

void test_graph_nodes(cudaStream_t stream) {
  int* number = device_zeros<int>(1);
  int* result = nullptr;
  OK(cudaMallocHost(&result, sizeof(int)));
  int digit = 4;
  std::array<void*, 2> arguments{static_cast<void*>(&number), &digit};
  const cudaKernelNodeParams call{.func = reinterpret_cast<void*>(append), .kernelParams = arguments.data()};
  const cudaMemsetParams fill{.dst = number, .value = 300, .elementSize = 4, .width = 1, .height = 1};
  const cudaHostNodeParams add_one{.fn = count_call, .userData = result};

  cudaGraph_t inner = nullptr;
  cudaGraph_t graph = nullptr;
  std::array<cudaGraphNode_t, 7> nodes{};
  auto& [inner_kernel, memset, kernel, empty, child, copy, host] = nodes;
  OK(cudaGraphCreate(&inner, 0));
  OK(cudaGraphAddKernelNode(&inner_kernel, inner, nullptr, 0, &call));
  digit = 5;
  OK(cudaGraphCreate(&graph, 0));
  // The kernel is added before the node that it has to wait for.
  OK(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &call));
  OK(cudaGraphAddMemsetNode(&memset, graph, nullptr, 0, &fill));
#if CUDART_VERSION >= 13000
  OK(cudaGraphAddDependencies(graph, &memset, &kernel, nullptr, 1));
#else
  OK(cudaGraphAddDependencies(graph, &memset, &kernel, 1));
#endif
  OK(cudaGraphAddEmptyNode(&empty, graph, &kernel, 1));
  OK(cudaGraphAddChildGraphNode(&child, graph, &empty, 1, inner));
  OK(cudaGraphAddMemcpyNode1D(&copy, graph, &child, 1, result, number, sizeof(int), cudaMemcpyDeviceToHost));
  OK(cudaGraphAddHostNode(&host, graph, &copy, 1, &add_one));

  cudaGraphExec_t executable = nullptr;
  OK(cudaGraphInstantiate(&executable, graph));
  run_graph(executable, stream);
  EXPECT(*result == 30054 + 1);
  digit = 6;
  OK(cudaGraphExecKernelNodeSetParams(executable, kernel, &call));
  run_graph(executable, stream);
  EXPECT(*result == 30064 + 1);
  digit = 7;
  OK(cudaGraphKernelNodeSetParams(kernel, &call));
  cudaGraphExecUpdateResultInfo info{};
  OK(cudaGraphExecUpdate(executable, graph, &info));
  run_graph(executable, stream);
  EXPECT(*result == 30074 + 1);

  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphDestroy(inner));
  OK(cudaFreeHost(result));
  OK(cudaFree(number));
}

}  // namespace

int main() {
  test_properties();
  test_errors();
  test_launches();

  int greatest = 0;
  int priority = 0;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  OK(cudaDeviceGetStreamPriorityRange(nullptr, &greatest));
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -1000));
  OK(cudaStreamGetPriority(second, &priority));
  EXPECT(priority == greatest);

  test_streams_and_events(first, second);
  test_capture(first, second);
  test_capture(cudaStreamPerThread, second);
  test_graph_nodes(first);
  OK(cudaStreamDestroy(first));
  OK(cudaStreamDestroy(second));
  return passed();
}

// The full form: real kernels, and a plan() that says what host code would. This is CUDA's first lesson, with a
// reference, so that Verify and --autotest can check it. Break add() and press V.

KS_PARAMETER(int, count, 1000000, 1, 100000000, "Elements in each vector");
KS_PARAMETER(int, threads, 256, 1, 1024, "Threads a block; see what it does to the time and the occupancy");

__global__ void fill(float* a, float* b, int n, float time) {
  const int i = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (i >= n) return;  // the last block reaches past the end
  const float x = static_cast<float>(i) / n;
  a[i] = 0.5F * sinf((9 * x) + time);
  b[i] = 0.25F * sinf((44 * x) - (2 * time));
}

__global__ void add(const float* a, const float* b, float* sum, int n) {
  const int i = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

__device__ double expected_sum(int i, const float* a, const float* b) { return static_cast<double>(a[i]) + b[i]; }

__global__ void plot(Image image, const float* a, const float* b, const float* sum, int n) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (!image.contains(x, y)) return;
  const long i = static_cast<long>(x) * n / image.width;
  const auto glow = [&](float value) {
    const float away = y - ((0.5F - (0.55F * value)) * image.height);
    return 1 / (1 + (0.12F * away * away));
  };
  image.set(x, y,
            make_float3(0.04F, 0.05F, 0.08F) + (glow(a[i]) * make_float3(0.2F, 0.3F, 0.7F)) +
                (glow(b[i]) * make_float3(0.7F, 0.4F, 0.1F)) + (glow(sum[i]) * make_float3(0.4F, 1, 0.8F)));
}

__device__ void plan(Gpu& gpu, Frame frame) {
  auto* a = gpu.state<float>("a", count);
  auto* b = gpu.state<float>("b", count);
  auto* sum = gpu.state<float>("sum", count);
  gpu.launch<fill>(blocks_for(count, threads), threads)(a, b, count, frame.time);
  gpu.launch<add>(blocks_for(count, threads), threads)(a, b, sum, count);
  gpu.check<expected_sum>(sum, count, 1e-6)(a, b);
  gpu.result(sum, count);

  const dim3 tile(32, 8);
  const Image image = gpu.image(frame.width, frame.height);
  gpu.launch<plot>(blocks_for(dim3(image.width, image.height), tile), tile)(image, a, b, sum, count);
}

// Shared memory: a block loads its tile of the picture once, with a margin, and its threads read their neighbours from
// there. The reference reads the picture directly. Try --input=photo.jpg.

KS_PARAMETER(float, amount, 2, -1, 8, "-1 blurs, 0 changes nothing, and more sharpens");

constexpr int kTile = 16;
constexpr int kRadius = 3;
constexpr int kSpan = kTile + (2 * kRadius);
constexpr int kTaps = ((2 * kRadius) + 1) * ((2 * kRadius) + 1);

__global__ void sharpen(Image in, Image out) {
  __shared__ float4 tile[kSpan][kSpan];
  const int left = blockIdx.x * kTile;
  const int top = blockIdx.y * kTile;
  for (int i = (threadIdx.y * kTile) + threadIdx.x; i < kSpan * kSpan; i += kTile * kTile) {
    tile[i / kSpan][i % kSpan] = in.get(left + (i % kSpan) - kRadius, top + (i / kSpan) - kRadius);
  }
  __syncthreads();  // without this, a thread may read what another has not yet loaded

  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (!out.contains(x, y)) return;
  float4 sum{};
  for (int dy = 0; dy <= 2 * kRadius; ++dy) {
    for (int dx = 0; dx <= 2 * kRadius; ++dx) sum += tile[threadIdx.y + dy][threadIdx.x + dx];
  }
  const float4 own = tile[threadIdx.y + kRadius][threadIdx.x + kRadius];
  out.set(x, y, own + (amount * (own - (sum / kTaps))));
}

__device__ float4 expected_pixel(int x, int y, Image in) {
  float4 pixel = (1 + amount) * in.get(x, y);
  for (int dy = -kRadius; dy <= kRadius; ++dy) {
    for (int dx = -kRadius; dx <= kRadius; ++dx) pixel -= amount / kTaps * in.get(x + dx, y + dy);
  }
  return pixel;
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const Image out = gpu.image(frame.input.width, frame.input.height);
  const dim3 threads(kTile, kTile);
  gpu.launch<sharpen>(blocks_for(dim3(out.width, out.height), threads), threads)(frame.input, out);
  gpu.check<expected_pixel>(out, 0.51)(frame.input);
}

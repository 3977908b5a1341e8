// A mesh: the kernel writes a grid of vertices, and the window lights it. Two sources of waves interfere.

KS_PARAMETER(int, side, 100, 2, 2048, "Vertices along each side");
KS_PARAMETER(float, waves, 16, 1, 80, "Radians of wave in a unit of distance");

__global__ void displace(float4* vertices, int n, float time) {
  const int column = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int row = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (column >= n || row >= n) return;
  const float2 at = (make_float2(column, row) * 2 / (n - 1)) - 1;
  const auto wave_from = [&](float x) {
    const float away = length(at - float2{x, 0});
    return cosf((waves * away) - (4 * time)) * 0.13F / (1 + (3 * away));
  };
  vertices[(row * n) + column] = {at.x, wave_from(-0.4F) + wave_from(0.4F), at.y, 1};
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const dim3 tile(32, 8);
  gpu.launch<displace>(blocks_for(dim3(side, side), tile), tile)(gpu.mesh(side, side), side, frame.time);
}

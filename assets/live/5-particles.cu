// Points in place of an image: particles drift along Aizawa's attractor. Drag to orbit.

KS_PARAMETER(int, count, 30000, 1, 4000000, "Particles");
KS_PARAMETER(float, swirl, 3.5, 0, 8, "How fast they circle the axis");
KS_PARAMETER(float, pace, 0.6, 0, 3, "Of the whole flow");

__device__ float3 flow(float3 p) {
  const float lift = p.z - 0.7F;
  const float ring = ((p.x * p.x) + (p.y * p.y)) * (1 + (0.25F * p.z));
  return {(lift * p.x) - (swirl * p.y), (swirl * p.x) + (lift * p.y),
          0.6F + (0.95F * p.z) - (p.z * p.z * p.z / 3) - ring + (0.1F * p.z * p.x * p.x * p.x)};
}

__global__ void drift(float3* places, float4* points, int n, Frame frame) {
  const int i = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (i >= n) return;
  const auto random = [&](int which) { return random_number((4 * i) + which, frame.seed); };
  float3 p = frame.index == 0 ? make_float3(random(0), random(1), random(2)) - 0.5F : places[i];
  // A head start of its own spreads each particle over the attractor at once.
  const int steps = frame.index == 0 ? static_cast<int>(150 + (300 * random(3))) : 1;
  const float dt = frame.index == 0 ? 0.04F : pace * fminf(frame.dt, 0.03F);
  for (int step = 0; step < steps; ++step) p += dt * flow(p + (0.5F * dt * flow(p)));
  places[i] = p;
  points[i] = {0.7F * p.x, 0.7F * (p.z - 0.7F), 0.7F * p.y, clamp(length(flow(p)) / 5, 0, 1)};
}

__device__ void plan(Gpu& gpu, Frame frame) {
  gpu.launch<drift>(blocks_for(count, 256), 256)(gpu.state<float3>("places", count), gpu.points(count), count, frame);
}

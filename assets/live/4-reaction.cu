// Gray-Scott reaction and diffusion: state that lasts between frames, and several passes in each. A pass reads one
// array and writes the other, so that no thread reads what its neighbour has just changed. Drag to add more.

KS_PARAMETER(float, feed, 0.037, 0.01, 0.09, "How fast the food comes in");
KS_PARAMETER(float, decay, 0.06, 0.04, 0.07, "How fast the eater dies");
KS_PARAMETER(int, passes, 12, 1, 500, "Steps a frame");
KS_PARAMETER(int, rows, 270, 8, 2160, "Of the grid");

/// Food in x, and its eater in y. The edges wrap round.
struct Grid {
  float2* cells;
  int width, height;

  [[nodiscard]] __device__ float2& at(int x, int y) const {
    const auto wrap = [](int i, int size) { return i + (i < 0 ? size : 0) - (i >= size ? size : 0); };
    return cells[(wrap(y, height) * width) + wrap(x, width)];
  }
};

__global__ void sow(Grid grid, Frame frame) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (x >= grid.width || y >= grid.height) return;
  const bool is_seed = random_number((y / 6 * grid.width) + (x / 6), frame.seed) < 0.012F;
  if (frame.index == 0) grid.at(x, y) = is_seed ? float2{0.5F, 0.5F} : float2{1, 0};
  const float2 away = make_float2(x, y) - (frame.pointer * make_float2(grid.width, grid.height));
  if (frame.pressed && length(away) < 5) grid.at(x, y) = {0.5F, 0.5F};
}

__global__ void react(Grid from, Grid to) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (x >= from.width || y >= from.height) return;
  const float2 here = from.at(x, y);
  const float2 inflow = from.at(x - 1, y) + from.at(x + 1, y) + from.at(x, y - 1) + from.at(x, y + 1) - (4 * here);
  const float eaten = here.x * here.y * here.y;
  const float eater = here.y + (0.1F * inflow.y) + eaten - ((feed + decay) * here.y);
  // A trace is rounded away, because subnormal numbers are very slow on some CPUs.
  to.at(x, y) = {here.x + (0.2F * inflow.x) - eaten + (feed * (1 - here.x)), eater < 1e-9F ? 0 : eater};
}

__global__ void paint(Image image, Grid grid) {
  const int x = (blockIdx.x * blockDim.x) + threadIdx.x;
  const int y = (blockIdx.y * blockDim.y) + threadIdx.y;
  if (!image.contains(x, y)) return;
  const float level = grid.at(x, y).y;
  const float slope = grid.at(x + 1, y + 1).y - grid.at(x - 1, y - 1).y;
  const float3 water = mix(float3{0.03F, 0.04F, 0.1F}, float3{0.05F, 0.5F, 0.55F}, smoothstep(0, 0.2F, level));
  image.set(x, y, mix(water, float3{1, 0.8F, 0.5F}, smoothstep(0.18F, 0.38F, level)) * (1 + (2.5F * slope)));
}

__device__ void plan(Gpu& gpu, Frame frame) {
  const int columns = rows * 16 / 9;
  const auto grid = [&](int step) -> Grid {
    return {gpu.state<float2>(step % 2 == 0 ? "even" : "odd", static_cast<size_t>(columns) * rows), columns, rows};
  };
  const dim3 tile(32, 8);
  const dim3 blocks = blocks_for(dim3(columns, rows), tile);
  const int steps = passes + (passes % 2);  // so that each frame ends in the array where the next begins
  gpu.launch<sow>(blocks, tile)(grid(0), frame);
  for (int step = 0; step < steps; ++step) gpu.launch<react>(blocks, tile)(grid(step), grid(step + 1));
  gpu.launch<paint>(blocks, tile)(gpu.image(columns, rows), grid(0));
}

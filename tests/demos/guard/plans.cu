// A live file whose plan() is itself wrong. NEVER run it unguarded on a real GPU.
KS_PARAMETER(int, which, 0, 0, 3, "");

__global__ void mark(int* data) { *data = 1; }

__device__ void plan(Gpu& gpu, Frame /*frame*/) {
  int* data = gpu.state<int>("data", 1);
  while (which == 1) __threadfence();
  if (which == 2) *data = 1;
  gpu.launch<mark>(which == 3 ? dim3(1 << 30, 4) : dim3(1), 1)(data);
}

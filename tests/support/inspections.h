// Results as the emulator might give them, for the tests of what shows them.
#pragma once

#include "app/core/inspection.h"

namespace kernelscope {

/// All 32 lanes, with four bytes each, `stride` bytes apart.
inline emulator::WarpAccess strided_access(emulator::Space space, emulator::Word stride, int transactions, int ideal) {
  emulator::WarpAccess access{.space = space, .lanes = ~0U, .transactions = transactions, .ideal = ideal};
  for (emulator::Word lane = 0; lane < access.offsets.size(); ++lane) access.offsets.at(lane) = lane * stride;
  return access;
}

/// Line 6 reads a column, and line 7 has a bank conflict and races with line 6. One block in eight is checked.
inline Inspection racy_transpose(const std::string& path = "/course/transpose.cu") {
  const emulator::Finding race{.kind = emulator::Finding::Kind::kRace,
                               .message = "reads tile[32], which another thread writes",
                               .kernel = "transpose",
                               .file = path,
                               .line = 7,
                               .thread = {0, 1, 0},
                               .count = 992,
                               .other = {"written by thread (1, 0, 0)", path, 6},
                               .allocation = {"tile is declared here", path, 3},
                               .remedy = "put __syncthreads() between the two"};
  const emulator::Counters column{.warp_instructions = 640,
                                  .thread_instructions = 20480,
                                  .global_load = {64, 2048, 256},
                                  .shared_store = {64, 64, 64}};
  const emulator::Counters conflict{.warp_instructions = 512,
                                    .thread_instructions = 16384,
                                    .global_store = {64, 256, 256},
                                    .shared_load = {64, 512, 64}};
  const emulator::KernelProfile kernel{
      .name = "transpose",
      .launches = 1,
      .blocks = 16,
      .checked_blocks = 2,
      .registers = 18,
      .threads = 1024,
      .shared_bytes = 4096,
      .occupancy = 2.0 / 3,
      .largest_launch = 16384,
      .lines = {
          {path, 4, {.warp_instructions = 384, .thread_instructions = 12288}},
          {path, 6, column, {strided_access(emulator::Space::kGlobal, 512, 32, 4)}},
          {path,
           7,
           conflict,
           {strided_access(emulator::Space::kShared, 32, 8, 1), strided_access(emulator::Space::kGlobal, 4, 4, 4)}}}};
  return {.files = {{path, R"(// Turns rows into columns.
__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 32 + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = in[x * n + y];
  out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}
)"}},
          .results = {{race}, {kernel}},
          .architecture = 89};
}

}  // namespace kernelscope

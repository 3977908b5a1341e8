// The text of live files that several tests compile.
#pragma once

#include <string>

namespace kernelscope {

inline constexpr const char* kLevel = R"(KS_PARAMETER(float, level, 0.25, 0, 1, "Of red, 100%s");
__device__ float3 shade(float2 at, Frame frame) { return {level, at.x, at.y * frame.time}; }
)";

/// Each narrow member lies on what is left of a pointer.
inline constexpr const char* kPaddedArguments = R"(
struct View { __device__ explicit View(float* p) : at(p) {} float* at; };
struct Part { float* to; short count; };
struct Job { int number; Part parts[2]; bool is_on; Image image; View view; union { int n; float* p; }; dim3 shape; };
struct Long { float* to; char text[200]; };
__global__ void work(Job job, Long long_one) {
  job.parts[0].to[0] = job.number, job.parts[1].to[0] = job.parts[0].count, job.view.at[2] = job.is_on;
  job.p[3] = job.parts[1].count, job.p[4] = job.image.pitch, job.p[5] = job.shape.z;
  long_one.to[6] = long_one.text[0], long_one.to[7] = long_one.text[199];
}
__device__ void plan(Gpu& gpu, Frame) {
  float* out = gpu.state<float>("out", 8);
  float* words[sizeof(Job) / sizeof(out)];
  for (float*& word : words) word = out;
  Job job{.view = View(out)};
  memcpy(&job, words, sizeof(job));
  job.number = 7, job.parts[0].count = 300, job.parts[1].count = 9, job.parts[1].to = out + 1;
  job.is_on = true, job.image.pitch = 1280, job.shape.z = 5;
  Long long_one{out, {2}};
  long_one.text[199] = 3;
  gpu.launch<work>(1, 1)(job, long_one);
  gpu.result(out, 8);
})";

/// A file whose kernel is `body`, run by 8 threads over `out`, which is its result.
inline std::string one_kernel(const std::string& body, const std::string& before = "") {
  return before + "\n__global__ void work(float* out, Frame frame) { const int i = threadIdx.x; " + body + R"( }
__device__ void plan(Gpu& gpu, Frame frame) {
  float* out = gpu.state<float>("out", 8);
  gpu.launch<work>(1, 8)(out, frame);
  gpu.result(out, 8);
})";
}

}  // namespace kernelscope

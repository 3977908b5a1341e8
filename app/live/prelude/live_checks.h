// Kernels that set a result beside what a file's reference says, for the program to compare.
#pragma once

namespace kernelscope::live {

__device__ inline float4 with_alpha(float4 color) { return color; }
__device__ inline float4 with_alpha(float3 color) { return {color.x, color.y, color.z, 1}; }

/// `indices` begins with their count.
template <auto& Reference, typename Subject, typename... Argument>
__global__ void pair_up(double* pairs, const Word* indices, Subject subject, Argument... arguments) {
  const Word place = (1ULL * blockIdx.x * blockDim.x) + threadIdx.x;
  if (place >= indices[0]) return;
  const Word index = indices[place + 1];
  if constexpr (__is_class(Subject)) {
    const int x = index % subject.width;
    const int y = index / subject.width;
    const float4 expected = with_alpha(Reference(x, y, arguments...));
    for (int i = 0; i < 4; ++i) {
      const float wanted = part_of(expected, i);
      pairs[2 * ((4 * place) + i)] = part_of(subject.at(x, y), i);
      pairs[(2 * ((4 * place) + i)) + 1] = 255.0 * (isnan(wanted) ? wanted : clamp(wanted, 0, 1));
    }
  } else {
    const auto actual = subject[index];
    const auto expected = Reference(index, arguments...);
    constexpr int kCount = kParts<decltype(actual)>;
    for (int i = 0; i < kCount; ++i) {
      pairs[2 * ((kCount * place) + i)] = part_of(actual, i);
      pairs[(2 * ((kCount * place) + i)) + 1] = part_of(expected, i);
    }
  }
}

template <auto& Reference, typename Subject>
struct Checker {
  Plan* plan;
  Subject subject;
  CheckTerms terms;

  template <typename... Argument>
  __device__ void operator()(Argument... arguments) const {
    record<pair_up<Reference, Subject, Argument...>>(*plan, Launch::Kind::kCheck, 1, 1, 0, "", terms)(
        placeholder<double>(kPairsSlot), placeholder<Word>(kIndicesSlot), subject, arguments...);
  }
};

}  // namespace kernelscope::live

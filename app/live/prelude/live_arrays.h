// Fills a file's arrays, and says what they hold so that the program can draw them.
#pragma once

namespace kernelscope::live {

template <typename T, typename U>
inline constexpr bool kIsSame = false;
template <typename T>
inline constexpr bool kIsSame<T, T> = true;

template <typename T>
__device__ void describe(State& state, int parts = 1) {
  using enum State::Kind;
  state.kind = kOther;
  state.number_bytes = sizeof(T);
  state.parts = parts;
  constexpr bool kIsHalf = __is_class(T) && sizeof(T) == 2 && requires(T value) { __half2float(value); };
  if constexpr (kIsSame<T, float> || kIsSame<T, double> || kIsHalf) {
    state.kind = kFloating;
  } else if constexpr (sizeof(T) <= 8 && requires(int* place, T value) { place + value; } && !__is_class(T)) {
    state.kind = static_cast<T>(-1) > static_cast<T>(0) ? kUnsigned : kSigned;
  } else if constexpr (requires(T value) { requires kIsSame<decltype(value.x), decltype(value.y)>; }) {
    // CUDA's vector types, and structs like them.
    constexpr int kNamed = 2 + (requires(T value) { value.z; }) + (requires(T value) { value.w; });
    if constexpr (sizeof(T) == kNamed * sizeof(decltype(T::x))) describe<decltype(T::x)>(state, parts * kNamed);
  }
}

template <auto& Function, typename T, typename... Argument>
__global__ void fill_array(T* values, Word count, Argument... arguments) {
  const Word index = (1ULL * blockIdx.x * blockDim.x) + threadIdx.x;
  if (index < count) values[index] = Function(index, arguments...);
}

template <auto& Function, typename T>
struct Filler {
  Plan* plan;
  T* values;
  Word count;

  template <typename... Argument>
  __device__ void operator()(Argument... arguments) const {
    constexpr unsigned kThreads = 256;
    const auto blocks = static_cast<unsigned>(min(count, kSlotSpan / 4) / kThreads) + 1;
    record<fill_array<Function, T, Argument...>>(*plan, Launch::Kind::kFill, blocks, kThreads, 0, "gpu.fill")(
        values, count, arguments...);
  }
};

}  // namespace kernelscope::live

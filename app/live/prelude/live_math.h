// Arithmetic on float2, float3 and float4. All of it is templates, so that a file's own versions take precedence.
#pragma once

namespace kernelscope::live {

template <typename T>
inline constexpr int kParts = 1;
template <typename T>
  requires requires(T value) { value.y; }
inline constexpr int kParts<T> = sizeof(T) / sizeof(T::x);

template <typename T>
concept Vector = kParts<T> > 1 && requires(T value) { static_cast<float&>(value.x); };
template <typename T>
concept Operand = Vector<T> || requires(T value) { static_cast<float>(value); };

/// A number stands for every part.
template <typename T>
__device__ auto part_of(const T& value, [[maybe_unused]] int index) {
  if constexpr (kParts<T> == 1) {
    return value;
  } else {
    return (&value.x)[index];
  }
}

template <typename T>
__device__ float float_of(const T& value, int index) {
  return static_cast<float>(part_of(value, index));
}

/// `function` of each part's index.
template <int Parts>
__device__ auto gather(auto function) {
  if constexpr (Parts == 1) return function(0);
  if constexpr (Parts == 2) return float2{function(0), function(1)};
  if constexpr (Parts == 3) return float3{function(0), function(1), function(2)};
  if constexpr (Parts == 4) return float4{function(0), function(1), function(2), function(3)};
}

template <typename A, typename B>
concept Pair = Operand<A> && Operand<B> && (Vector<A> != Vector<B> || (Vector<A> && kParts<A> == kParts<B>));

}  // namespace kernelscope::live

#define KS_OPERATOR(sign)                                                                                              \
  template <typename A, typename B>                                                                                    \
    requires kernelscope::live::Pair<A, B>                                                                             \
  __device__ auto operator sign(A a, B b) {                                                                            \
    using namespace kernelscope::live;                                                                                 \
    return gather<(kParts<A> > 1 ? kParts<A> : kParts<B>)>([&](int i) { return float_of(a, i) sign float_of(b, i); }); \
  }                                                                                                                    \
  template <kernelscope::live::Vector A, kernelscope::live::Operand B>                                                 \
  __device__ A& operator sign##=(A & a, B b) {                                                                         \
    return a = a sign b;                                                                                               \
  }
KS_OPERATOR(+)
KS_OPERATOR(-)
KS_OPERATOR(*)
KS_OPERATOR(/)

template <kernelscope::live::Vector V>
__device__ V operator-(V vector) {
  return vector * -1;
}

template <kernelscope::live::Vector V>
__device__ float dot(V a, V b) {
  float sum = 0;
  for (int i = 0; i < kernelscope::live::kParts<V>; ++i) sum += kernelscope::live::part_of(a * b, i);
  return sum;
}

template <kernelscope::live::Vector V>
__device__ float length(V vector) {
  return sqrtf(dot(vector, vector));
}

template <kernelscope::live::Vector V>
__device__ V normalize(V vector) {
  return vector * rsqrtf(dot(vector, vector));
}

template <kernelscope::live::Vector V>
__device__ V cross(V a, V b) {
  return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}

__device__ auto mix(auto from, auto to, auto share) { return from + ((to - from) * share); }

template <typename T>
__device__ T clamp(T value, auto least, auto most) {
  using namespace kernelscope::live;
  using Part = decltype(part_of(value, 0));
  return gather<kParts<T>>([&](int i) -> Part { return min(max(part_of(value, i), Part(least)), Part(most)); });
}

template <typename T>
__device__ T fract(T value) {
  using namespace kernelscope::live;
  return gather<kParts<T>>([&](int i) { return part_of(value, i) - floor(part_of(value, i)); });
}

template <typename T>
__device__ T smoothstep(float from, float to, T value) {
  const T share = clamp<T>((value - from) / (to - from), 0, 1);
  return share * share * (3 - (2 * share));
}

/// From 0 up to 1; the same for the same arguments on every device.
template <typename Index>
__device__ float random_number(Index index, unsigned stream = 0) {
  unsigned bits = (static_cast<unsigned>(index) * 0x9E3779B1U) + ((stream + 1) * 0x632BE5ABU);
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
  return static_cast<float>(bits >> 8U) / (1U << 24U);
}

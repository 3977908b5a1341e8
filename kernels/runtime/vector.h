// Small vectors that work in kernels and on the host, with or without the CUDA headers.
#pragma once

#include <cmath>

#include "kernels/runtime/portable.h"

namespace kernelscope {

template <typename T>
struct Vec3 {
  T x{}, y{}, z{};

  bool operator==(const Vec3&) const = default;

  template <typename Other>
  [[nodiscard]] KS_HOST_DEVICE constexpr Vec3<Other> as() const {
    return {static_cast<Other>(x), static_cast<Other>(y), static_cast<Other>(z)};
  }

  KS_HOST_DEVICE friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  KS_HOST_DEVICE friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  KS_HOST_DEVICE friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  KS_HOST_DEVICE friend constexpr Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  KS_HOST_DEVICE friend constexpr Vec3 operator*(Vec3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  KS_HOST_DEVICE friend constexpr Vec3 operator*(T s, Vec3 a) { return a * s; }
  KS_HOST_DEVICE friend constexpr Vec3 operator/(Vec3 a, T s) { return a * (T{1} / s); }
  KS_HOST_DEVICE constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
  KS_HOST_DEVICE constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }
};

/// It is aligned to 16 bytes so that a GPU thread can load or store 16 bytes of it with one instruction.
template <typename T>
struct alignas(16) Vec4 {
  T x, y, z, w;

  [[nodiscard]] KS_HOST_DEVICE constexpr Vec3<T> xyz() const { return {x, y, z}; }

  KS_HOST_DEVICE friend constexpr Vec4 operator+(Vec4 a, Vec4 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  }
  KS_HOST_DEVICE friend constexpr Vec4 operator-(Vec4 a, Vec4 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
  }
  KS_HOST_DEVICE friend constexpr Vec4 operator*(Vec4 a, T s) { return {a.x * s, a.y * s, a.z * s, a.w * s}; }
  KS_HOST_DEVICE constexpr Vec4& operator+=(Vec4 other) { return *this = *this + other; }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;
using Vec4f = Vec4<float>;

template <typename T>
KS_HOST_DEVICE constexpr Vec4<T> with_w(Vec3<T> v, T w) {
  return {v.x, v.y, v.z, w};
}

template <typename T>
KS_HOST_DEVICE constexpr T dot(Vec3<T> a, Vec3<T> b) {
  return (a.x * b.x) + (a.y * b.y) + (a.z * b.z);
}

template <typename T>
KS_HOST_DEVICE constexpr Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}

template <typename T>
KS_HOST_DEVICE T length(Vec3<T> v) {
  return std::sqrt(dot(v, v));
}

template <typename T>
KS_HOST_DEVICE Vec3<T> normalize(Vec3<T> v) {
  return v / length(v);
}

template <typename T>
KS_HOST_DEVICE constexpr Vec3<T> mix(Vec3<T> from, Vec3<T> to, T share) {
  return from + ((to - from) * share);
}

template <typename T>
KS_HOST_DEVICE constexpr Vec4<T> mix(Vec4<T> from, Vec4<T> to, T share) {
  return from + ((to - from) * share);
}

}  // namespace kernelscope

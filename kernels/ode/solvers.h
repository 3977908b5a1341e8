// One step of each method, for any model, in either precision and on either device.
#pragma once

#include <algorithm>
#include <limits>

#include "kernels/ode/models.h"

namespace kernelscope::ode {

/// base + scale × direction
template <typename Real, std::size_t size>
KS_HOST_DEVICE std::array<Real, size> moved(std::array<Real, size> base, Real scale,
                                            const std::array<Real, size>& direction) {
  KS_UNROLL
  for (std::size_t i = 0; i < size; ++i) base[i] += scale * direction[i];
  return base;
}

struct Euler {
  template <typename Model, typename Real>
  KS_HOST_DEVICE static State<Model, Real> step(const State<Model, Real>& y, Real p, Real h) {
    return moved(y, h, Model::slope(y, p));
  }
};

struct Rk4 {
  template <typename Model, typename Real>
  KS_HOST_DEVICE static State<Model, Real> step(const State<Model, Real>& y, Real p, Real h) {
    const auto k1 = Model::slope(y, p);
    const auto k2 = Model::slope(moved(y, h / 2, k1), p);
    const auto k3 = Model::slope(moved(y, h / 2, k2), p);
    const auto k4 = Model::slope(moved(y, h, k3), p);
    return moved(y, h / 6, moved(moved(moved(k1, Real{2}, k2), Real{2}, k3), Real{1}, k4));
  }
};

// Backward Euler is linearly implicit: it solves (I - h J) change = f once, with the Jacobian J at the step's start.

/// Gaussian elimination with row swaps.
struct DenseBackwardEuler {
  template <typename Model, typename Real>
  KS_HOST_DEVICE static State<Model, Real> step(const State<Model, Real>& y, Real p, Real h) {
    constexpr int kSize = Model::kSize;
    State<Model, Real> change = Model::slope(y, p);
    std::array<State<Model, Real>, kSize> matrix;
    for (int row = 0; row < kSize; ++row) {
      for (int column = 0; column < kSize; ++column)
        matrix[row][column] = Real(row == column) - (h * Model::jacobian(row, column, y, p));
    }
    for (int pivot = 0; pivot < kSize; ++pivot) {
      // Swapping whenever a larger pivot is found keeps every array index a compile-time constant, so a small matrix
      // can stay in registers.
      for (int row = pivot + 1; row < kSize; ++row) {
        if (std::abs(matrix[row][pivot]) <= std::abs(matrix[pivot][pivot])) continue;
        std::swap(matrix[row], matrix[pivot]);
        std::swap(change[row], change[pivot]);
      }
      matrix[pivot][pivot] = 1 / matrix[pivot][pivot];
      for (int row = pivot + 1; row < kSize; ++row) {
        const Real factor = matrix[row][pivot] * matrix[pivot][pivot];
        for (int column = pivot + 1; column < kSize; ++column) matrix[row][column] -= factor * matrix[pivot][column];
        change[row] -= factor * change[pivot];
      }
    }
    for (int row = kSize - 1; row >= 0; --row) {
      for (int column = row + 1; column < kSize; ++column) change[row] -= matrix[row][column] * change[column];
      change[row] *= matrix[row][row];
    }
    return moved(y, h, change);
  }
};

/// Holds only the diagonals within the model's band, and so swaps no rows. That is safe for diffusion, whose matrix
/// is diagonally dominant.
struct BandedBackwardEuler {
  template <typename Model, typename Real>
  KS_HOST_DEVICE static State<Model, Real> step(const State<Model, Real>& y, Real p, Real h) {
    constexpr int kSize = Model::kSize;
    constexpr int kBand = Model::kBand;
    State<Model, Real> change = Model::slope(y, p);
    std::array<std::array<Real, (2 * kBand) + 1>, kSize> band;  // each row's diagonal is at kBand
    KS_UNROLL
    for (int row = 0; row < kSize; ++row) {
      for (int offset = -kBand; offset <= kBand; ++offset) {
        const bool is_inside = row + offset >= 0 && row + offset < kSize;
        band[row][kBand + offset] = is_inside ? Real(offset == 0) - (h * Model::jacobian(row, row + offset, y, p)) : 0;
      }
      for (int back = kBand; back > 0; --back) {
        if (back > row) continue;
        const Real factor = band[row][kBand - back] * band[row - back][kBand];
        for (int on = 1; on <= kBand; ++on) band[row][kBand - back + on] -= factor * band[row - back][kBand + on];
        change[row] -= factor * change[row - back];
      }
      band[row][kBand] = 1 / band[row][kBand];
    }
    KS_UNROLL
    for (int row = kSize - 1; row >= 0; --row) {
      for (int on = 1; on <= kBand && row + on < kSize; ++on) change[row] -= band[row][kBand + on] * change[row + on];
      change[row] *= band[row][kBand];
    }
    return moved(y, h, change);
  }
};

/// The current time and step size of one adaptive model.
template <typename Real>
struct Clock {
  Real time;
  Real step;  // 0 once it has stalled
};

/// Bogacki and Shampine's pair of orders 3 and 2. A step's last slope is the next one's first.
struct Bs23 {
  /// Tries one step, takes it if its error is within `tolerance`, and sizes the next.
  template <typename Model, typename Real>
  KS_HOST_DEVICE static void attempt(State<Model, Real>& y, State<Model, Real>& k1, Clock<Real>& clock, Real p,
                                     Real duration, float tolerance) {
    const Real arrival = std::min(clock.time + clock.step, duration);
    const Real h = arrival - clock.time;  // so that the rounding of the time does not add up
    const auto k2 = Model::slope(moved(y, h / 2, k1), p);
    const auto k3 = Model::slope(moved(y, Real(0.75) * h, k2), p);
    const auto next = moved(y, Real(2.0 / 9) * h, moved(moved(k1, Real(1.5), k2), Real{2}, k3));
    const auto k4 = Model::slope(next, p);
    float squares = 0;
    KS_UNROLL
    for (int i = 0; i < Model::kSize; ++i) {
      const Real gap = (6 * k2[i]) + (8 * k3[i]) - (5 * k1[i]) - (9 * k4[i]);  // in 72nds of h
      const float scaled_error = rough_ratio(static_cast<float>(h * gap), static_cast<float>(1 + std::abs(y[i])));
      squares += scaled_error * scaled_error;
    }
    const float error = squares * rough_ratio(1.0F / (72 * 72 * Model::kSize), tolerance * tolerance);
    if (error <= 1) {
      y = next;
      k1 = k4;
      clock.time = arrival;
    }
    clock.step = h * growth_for(error);
    const bool underflows =
        clock.step <= (kMinUlps * std::numeric_limits<Real>::epsilon() * clock.time) + Real(kMinStep);
    if (underflows && clock.time < duration) clock.step = 0;
  }

 private:
  static constexpr int kMinUlps = 2;
  static constexpr double kMinStep = 1e-30;

  // A step's size need not be exact, so a GPU's quick approximations do.
  KS_HOST_DEVICE static float rough_ratio(float top, float bottom) {
#ifdef __CUDA_ARCH__
    return __fdividef(top, bottom);
#else
    return top / bottom;
#endif
  }

  /// The error goes as the step's cube. NaN shrinks the step.
  KS_HOST_DEVICE static float growth_for(float squared_error) {
    constexpr float kSafety = 0.9F;
    constexpr float kMin = 0.2F;
    constexpr float kMax = 5;
#ifdef __CUDA_ARCH__
    const float ideal = __powf(squared_error, -1.0F / 6);
#else
    const float ideal = std::pow(squared_error, -1.0F / 6);
#endif
    return std::fmin(std::fmax(kSafety * ideal, float{kMin}), float{kMax});
  }
};

}  // namespace kernelscope::ode

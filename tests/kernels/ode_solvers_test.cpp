#include <gtest/gtest.h>

#include "kernels/ode/solvers.h"

namespace kernelscope::ode {
namespace {

/// y' = J y. With a step of 1, the first entry of I - J is 0, which no built-in model brings about.
struct ZeroPivot {
  static constexpr int kSize = 2;
  using Vector = std::array<double, kSize>;

  static Vector slope(const Vector& y, double /*parameter*/) { return {y[0] + y[1], 2 * y[0]}; }
  static double jacobian(int row, int column, const Vector& /*y*/, double /*parameter*/) {
    return row == 0 ? 1 : 2 * (1 - column);
  }
};

TEST(BackwardEuler, SwapsRowsToGetPastAZeroPivot) {
  // The next state solves (I - J) next = y.
  EXPECT_EQ((DenseBackwardEuler::step<ZeroPivot, double>({3, 5}, 0, 1)), (ZeroPivot::Vector{-4, -3}));
}

}  // namespace
}  // namespace kernelscope::ode

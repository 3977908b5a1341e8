#include "kernels/gaussian/recursion.h"

#include <complex>

namespace kernelscope {
namespace {

/// exp(-decay t) (cosine cos(frequency t) + sine sin(frequency t)), with t in sigmas.
struct Wave {
  double decay, frequency, cosine, sine;
};

// Deriche's form, fitted for the least absolute error to the unit Gaussian g at t > 0, to t g and to (t² - 1) g, with
// their exact integrals. On the worst input there is, they are off by 0.1, 0.3 and 1.4 levels.
constexpr std::array<std::array<Wave, kSprings>, 3> kWaves{{
    {{{1.8465, 0.6302, 0.685865, 1.698741}, {1.7857, 1.9958, -0.287546, -0.152077}}},
    {{{1.5948, 0.6678, 0.242588, 2.090850}, {1.5819, 2.0688, -0.244715, -0.460557}}},
    {{{1.3222, 0.7359, -0.636360, 1.791295}, {1.3901, 2.1595, 0.228489, -0.783115}}},
}};

/// The sum of g(n / sigma) over all whole n, which exceeds sigma where that is small.
double sampled_area(double sigma) {
  constexpr double kTwoPiSquared = 19.739208802;
  return sigma * (1 + (2 * std::exp(-kTwoPiSquared * sigma * sigma)));
}

}  // namespace

Recursion::Recursion(double sigma, int order, bool stays_opaque) : offset(order > 0 ? 128 : 0) {
  const double mirror = order == 1 ? -1 : 1;
  double sides = 0;  // the weight of all samples but the result's own
  for (int i = 0; i < kSprings; ++i) {
    const Wave& wave = kWaves.at(order)[i];
    const std::complex pole = std::exp(std::complex(-wave.decay, wave.frequency) / sigma);
    const std::complex amplitude = std::complex(wave.cosine, -wave.sine) / sampled_area(sigma);
    damping[i] = static_cast<float>(std::norm(pole));
    stiffness[i] = static_cast<float>(std::norm(1.0 - pole));
    // These give the wave's first two samples after a unit kick; the spring then gives the rest.
    const double first = (amplitude * pole).real();
    const double of_position = (amplitude * pole * pole).real() - (first * (std::norm(pole) - std::norm(1.0 - pole)));
    ahead.position[i] = static_cast<float>(of_position);
    ahead.speed[i] = static_cast<float>(first - of_position);
    behind.position[i] = static_cast<float>(mirror) * ahead.position[i];
    behind.speed[i] = static_cast<float>(mirror) * ahead.speed[i];
    sides += (1 + mirror) * ahead.position[i] / stiffness[i];
  }
  own = static_cast<float>((order == 0 ? 1 : 0) - sides);  // so that a constant image stays constant
  alpha_offset = stays_opaque && order > 0 ? 255 : offset;
}

}  // namespace kernelscope

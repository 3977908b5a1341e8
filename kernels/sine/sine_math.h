// The arithmetic that the simple and the tuned kernel share.
#pragma once

#include <cmath>

#include "kernels/runtime/portable.h"
#include "kernels/sine/sine.h"

namespace kernelscope {

struct WaveAtTime {
  int grid;
  float frequency;
  float phase;  // the time modulo 2π

  [[nodiscard]] KS_HOST_DEVICE float coordinate(int index) const {
    return static_cast<float>((2 * index) - grid) / static_cast<float>(grid);
  }
  [[nodiscard]] KS_HOST_DEVICE float column_factor(float u) const { return std::sin((frequency * u) + phase); }
  [[nodiscard]] KS_HOST_DEVICE float row_factor(float v) const { return std::cos((frequency * v) + phase) / 2; }
};

void sine_wave_tuned(const WaveAtTime& wave, Vec4f* vertices);

}  // namespace kernelscope

#include "kernels/sine/sine.h"

#include <numbers>
#include <vector>

#include "kernels/runtime/for_each.h"
#include "kernels/runtime/image.h"
#include "kernels/sine/sine_math.h"

namespace kernelscope {
namespace {

/// The simple kernel: a thread for each vertex.
struct WaveVertex {
  WaveAtTime wave;
  Vec4f* vertices;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = position_of(index, wave.grid);
    const float u = wave.coordinate(x);
    const float v = wave.coordinate(y);
    vertices[index] = {u, wave.column_factor(u) * wave.row_factor(v), v, 1};
  }
};

/// The tuned kernel's idea on the CPU: one sine for each column and one cosine for each row.
void sine_wave_on_cpu(const WaveAtTime& wave, Vec4f* vertices) {
  const NamedLaunch named("sine");
  std::vector<Vec4f> columns(wave.grid);
  for (int x = 0; x < wave.grid; ++x) columns[x] = {wave.coordinate(x), wave.column_factor(wave.coordinate(x)), 0, 1};
#pragma omp parallel for
  for (int y = 0; y < wave.grid; ++y) {
    const float v = wave.coordinate(y);
    const float row_factor = wave.row_factor(v);
    Vec4f* row = vertices + Size{wave.grid, y}.area();
    for (int x = 0; x < wave.grid; ++x) row[x] = {columns[x].x, columns[x].y * row_factor, v, 1};
  }
}

}  // namespace

void sine_wave(Device device, Kernel kernel, const Wave& wave, double time, std::span<Vec4f> vertices) {
  // The time is reduced modulo 2π in double precision, because after an hour fp32 resolves it only to 2e-4.
  const WaveAtTime now{wave.grid, wave.frequency, static_cast<float>(std::remainder(time, 2 * std::numbers::pi))};
  if (kernel == Kernel::kSimple) {
    for_each(device, "sine", vertices.size(), WaveVertex{now, vertices.data()});
  } else if (!device.is_gpu()) {
    sine_wave_on_cpu(now, vertices.data());
  } else if constexpr (kBuiltWithCuda) {
    sine_wave_tuned(now, vertices.data());
  }
}

}  // namespace kernelscope

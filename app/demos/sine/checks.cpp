#include "app/demos/sine/checks.h"

#include <fmt/core.h>

#include "app/core/rotating_buffers.h"

namespace kernelscope::sine {

Work work_of(const Wave& wave) { return {static_cast<double>(wave.grid) * wave.grid, "vertices"}; }

Array array_of(const Wave& wave, const std::vector<Vec4f>& vertices) {
  const auto side = static_cast<std::size_t>(wave.grid);
  Array array{.shape = {side, side, 4}};
  array.values.reserve(side * side * 4);
  for (const Vec4f& vertex : vertices)
    array.values.insert(array.values.end(), {vertex.x, vertex.y, vertex.z, vertex.w});
  return array;
}

void check_vertices(const Wave& wave, double time, const std::vector<Vec4f>& vertices, Checks& checks) {
  constexpr double kTolerance = 1e-5;  // fp32 holds an angle of up to 38 to about 4e-6
  constexpr std::size_t kMaxCheckedVertices = 200'000;
  const auto side = static_cast<std::size_t>(wave.grid);
  Comparison comparison{.shape = {side, side, 4}};
  for (const std::size_t i : checks.pick(side * side, kMaxCheckedVertices)) {
    const Vec4f vertex = vertices.at(i);
    const Vec3d expected = reference_vertex(wave, time, static_cast<int>(i % side), static_cast<int>(i / side));
    comparison.begin_element(i);
    comparison.add(vertex.x, expected.x);
    comparison.add(vertex.y, expected.y);
    comparison.add(vertex.z, expected.z);
    comparison.add(vertex.w, 1);
  }
  checks.compare("vertices", std::move(comparison), kTolerance);
}

void run_trials(Trials& trials) {
  for (const int grid : {2, 3, 31, 129, 257})
    trials.run(fmt::format("grid {}", grid), {{"grid", std::to_string(grid)}}, 2);
  trials.run("frequency 0", {{"grid", "17"}, {"frequency", "0"}});
  trials.run("frequency 32", {{"grid", "101"}, {"frequency", "32"}});
}

std::unique_ptr<Workload> make_workload(const Frame& frame, const Wave& wave) {
  const std::size_t count = Size{wave.grid, wave.grid}.area();
  const auto meshes = std::make_shared<RotatingBuffers<Vec4f>>(frame.device, count);
  return workload_of(
      {.work = work_of(wave),
       .run = [=](Kernel kernel) { sine_wave(frame.device, kernel, wave, frame.time, {meshes->next(), count}); },
       .poison = [=] { meshes->fill_with_byte(kFloatPoison); },
       .check = [=](Kernel, Checks& checks) { check_vertices(wave, frame.time, meshes->download_latest(), checks); },
       .demand = [=] { return Demand{.bytes = work_of(wave).amount * sizeof(Vec4f)}; }});
}

std::vector<Case> standard_cases(const Frame& frame) {
  const Wave wave{.grid = frame.device.is_gpu() ? 4096 : 1024};
  return {{fmt::format("sine/{}k", wave.grid / 1024), [=] { return make_workload(frame, wave); }}};
}

}  // namespace kernelscope::sine

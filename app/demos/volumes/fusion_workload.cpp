#include "app/demos/volumes/fusion_workload.h"

#include "app/demos/volumes/fusion_checks.h"

namespace kernelscope::fusion {

std::unique_ptr<Workload> make_workload(Device device, const DepthSequence& sequence, float voxel_size) {
  const int count = std::min(sequence.count(), 24);
  const auto frames = std::make_shared<std::vector<DepthFrame>>(count);
  for (int index = 0; index < count; ++index)
    sequence.take(device, index * (sequence.count() / count), (*frames)[index]);
  const auto map = std::make_shared<VoxelMap>(device, voxel_size);
  const auto run = [=, caster = std::make_shared<Caster>(), turn = std::make_shared<std::size_t>()](Kernel kernel) {
    const DepthFrame& frame = (*frames)[(*turn)++ % count];
    map->fuse(kernel, frame.view());
    caster->cast(kernel, *map, frame.sensor);
  };
  const auto check = [=](Kernel kernel, Checks& checks) {
    for (int index = 1; index < count; ++index) run(kernel);
    check_map(kernel, *map, sequence, frames->front(), frames->back(), checks);
  };
  const auto bytes = static_cast<double>(frames->front().sensor.size.area() * (sizeof(float) + sizeof(Hit)));
  return workload_of(
      {.work = {1, "frames"}, .run = run, .check = check, .demand = [=] { return Demand{.bytes = bytes}; }});
}

}  // namespace kernelscope::fusion

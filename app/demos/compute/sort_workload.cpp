#include "app/demos/compute/sort_workload.h"

#include "app/core/rotating_buffers.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::sort {
namespace {

/// Each of the buffers starts as a copy of `values`.
template <typename T>
std::shared_ptr<RotatingBuffers<T>> rotating_buffers_of(Device device, const std::vector<T>& values) {
  auto buffers = std::make_shared<RotatingBuffers<T>>(device, values.size());
  buffers->fill(values);
  return buffers;
}

/// Our kernels take (key, value) pairs, but CUB takes all the keys followed by all the values.
template <typename Key>
Baseline cub_baseline(Device device, Method method, const std::vector<Pair<Key>>& pairs) {
  std::vector<Key> apart(2 * pairs.size());
  for (const auto [key, value] : pairs) {
    apart[value] = key;
    apart[pairs.size() + value] = value;
  }
  const auto from = rotating_buffers_of(device, apart);
  const auto to = std::make_shared<Buffer<Key>>(device, apart.size());
  const auto scratch = std::make_shared<Buffer<std::byte>>();
  return {"cub", [=, count = static_cast<int>(pairs.size())] {
            sort_with_cub(device, method, from->next(), to->data(), count, *scratch);
          }};
}

template <typename Key>
std::unique_ptr<Workload> workload_for(Device device, const std::shared_ptr<const TypedArray>& keys,
                                       Direction direction, Method method) {
  const auto count = static_cast<int>(keys->count());
  const auto inputs = rotating_buffers_of(device, pairs_of<Key>(*keys, direction));
  const auto sorter = std::make_shared<Sorter<Key>>(device, count, method);
  const auto run = [=](Kernel kernel) {
    sorter->start(kernel, inputs->next());
    sorter->finish();
  };
  WorkloadSpec spec{
      .work = {static_cast<double>(count), "pairs"},
      .run = run,
      .poison = [=] { sorter->poison(); },
      .check = [=](Kernel, Checks& checks) { check_runs<Key>(*keys, direction, sorter->download(), count, checks); },
      .demand = [=] { return Demand{.bytes = 2.0 * count * sizeof(Pair<Key>) * sorter->passes()}; }};
  if constexpr (kBuiltWithCub && std::is_same_v<Key, std::uint32_t>) {
    if (device.is_gpu())
      spec.baselines = [=] { return std::vector{cub_baseline(device, method, pairs_of<Key>(*keys, direction))}; };
  }
  return workload_of(std::move(spec));
}

}  // namespace

std::unique_ptr<Workload> make_workload(Device device, TypedArray keys, Direction direction, Method method) {
  if (keys.count() == 0) throw InputError("an empty array has nothing to time");
  const auto kept = std::make_shared<const TypedArray>(std::move(keys));
  return kept->width == sizeof(std::uint64_t) ? workload_for<std::uint64_t>(device, kept, direction, method)
                                              : workload_for<std::uint32_t>(device, kept, direction, method);
}

}  // namespace kernelscope::sort

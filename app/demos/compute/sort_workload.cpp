#include "app/demos/compute/sort_workload.h"

#include "app/core/rotation.h"
#include "kernels/runtime/errors.h"
#include "kernels/sort/sorter.h"

namespace kernelscope::sort {
namespace {

/// Every array of the rotation gets `values`.
template <typename T>
Rotation<T> rotation_of(Device device, const std::vector<T>& values) {
  Rotation<T> rotation(device, values.size());
  rotation.fill(values);
  return rotation;
}

template <typename Key>
class WholeSort final : public Workload {
 public:
  WholeSort(Device device, TypedArray keys, Direction direction)
      : device_(device),
        keys_(std::move(keys)),
        direction_(direction),
        count_(static_cast<int>(keys_.count())),
        inputs_(rotation_of(device, pairs_of<Key>(keys_, direction))),
        sorter_(device, count_) {}

  void run(Kernel kernel) override {
    sorter_.start(kernel, inputs_.next());
    sorter_.finish();
  }

  void verify(Kernel kernel, Checks& checks) override {
    sorter_.poison();
    run(kernel);
    check_runs<Key>(keys_, direction_, sorter_.download(), count_, checks);
  }

  [[nodiscard]] Work work() const override { return {static_cast<double>(count_), "pairs"}; }
  [[nodiscard]] Demand demand() const override {
    return {.bytes = 2 * work().amount * sizeof(Pair<Key>) * sorter_.passes()};
  }

  std::vector<Baseline> baselines() override {
    if constexpr (kBuiltWithCuda && std::is_same_v<Key, std::uint32_t>) {
      if (!device_.is_gpu()) return {};
      std::vector<Key> apart(std::size_t{2} * count_);
      for (const auto [key, value] : pairs_of<Key>(keys_, direction_)) {
        apart[value] = key;
        apart[count_ + value] = value;
      }
      const auto from = std::make_shared<Rotation<Key>>(rotation_of(device_, apart));
      const auto to = std::make_shared<Buffer<Key>>(device_, apart.size());
      return {{"cub", [=, this] { sort_with_cub(device_, from->next(), to->data(), count_, cub_scratch_); }}};
    }
    return {};
  }

 private:
  Device device_;
  TypedArray keys_;
  Direction direction_;
  int count_;
  Rotation<Pair<Key>> inputs_;
  Sorter<Key> sorter_;
  Buffer<std::byte> cub_scratch_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Device device, TypedArray keys, Direction direction) {
  if (keys.count() == 0) throw InputError("an empty array has nothing to time");
  if (keys.width == sizeof(std::uint64_t))
    return std::make_unique<WholeSort<std::uint64_t>>(device, std::move(keys), direction);
  return std::make_unique<WholeSort<std::uint32_t>>(device, std::move(keys), direction);
}

}  // namespace kernelscope::sort

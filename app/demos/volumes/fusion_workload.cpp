#include "app/demos/volumes/fusion_workload.h"

#include "app/demos/volumes/fusion_checks.h"

namespace kernelscope::fusion {
namespace {

class Fusing final : public Workload {
 public:
  Fusing(Device device, const DepthSequence& sequence, float voxel_size)
      : sequence_(sequence), map_(device, voxel_size), frames_(std::min(sequence.count(), kFrames)) {
    for (int index = 0; index < std::ssize(frames_); ++index) {
      sequence.take(device, index * (sequence.count() / static_cast<int>(frames_.size())), frames_[index]);
    }
  }

  void run(Kernel kernel) override {
    const DepthFrame& frame = frames_[turn_++ % frames_.size()];
    map_.fuse(kernel, frame.view());
    caster_.cast(kernel, map_, frame.sensor);
  }

  void verify(Kernel kernel, Checks& checks) override {
    for (std::size_t frame = 0; frame < frames_.size(); ++frame) run(kernel);
    check_map(kernel, map_, sequence_, frames_.front(), frames_.back(), checks);
  }

  [[nodiscard]] Work work() const override { return {1, "frames"}; }
  [[nodiscard]] Demand demand() const override {
    return {.bytes = static_cast<double>(frames_.front().sensor.size.area() * (sizeof(float) + sizeof(Hit)))};
  }

 private:
  static constexpr int kFrames = 24;

  DepthSequence sequence_;
  VoxelMap map_;
  Caster caster_;
  std::vector<DepthFrame> frames_;
  std::size_t turn_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_workload(Device device, const DepthSequence& sequence, float voxel_size) {
  return std::make_unique<Fusing>(device, sequence, voxel_size);
}

}  // namespace kernelscope::fusion

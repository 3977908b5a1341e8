// The path tracer as its callers see it: a film that gathers samples, and is developed into a picture.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/raytracer/interleave.h"
#include "kernels/raytracer/lens.h"
#include "kernels/raytracer/path.h"
#include "kernels/runtime/buffer.h"
#include "kernels/runtime/image.h"
#include "kernels/runtime/launch_sizer.h"

namespace kernelscope::raytracer {

/// All that a film's radiance depends on, besides the scene and the size.
struct Shot {
  Lens lens;
  int bounces = 0;  // the most surfaces that light may scatter from
  std::uint64_t seed = 1;
  Sampling sampling = Sampling::kBoth;
};

/// Progress is counted in slices. A slice is one sample for the pixels of one phase (see interleave.h), so kPhases
/// slices give every pixel one sample.
class Film {
 public:
  Film(Device device, Size size);

  /// Forgets all samples. Their memory is poisoned only on request, since the first sample overwrites it.
  void restart() { slices_ = 0; }
  void restart_poisoned();
  /// Launches that many more slices, or as many as the film still has capacity for. Returns the number of paths.
  double expose(Kernel kernel, const DeviceScene& scene, const Shot& shot, std::int64_t slices);
  /// Tone-maps into an image of the film's size. Pixels with no sample yet show a neighbour. Needs one slice.
  void develop(float stops, ImageView<Rgba8> image) const;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::int64_t slices() const { return slices_; }
  /// For each pixel, top row first: its mean radiance, and its number of samples. Undefined if it has none.
  [[nodiscard]] std::vector<Vec4f> download() const { return pixels_.download(); }

 private:
  Size size_;
  Buffer<Vec4f> pixels_;
  Buffer<unsigned> next_path_;
  Buffer<Vec3f> radiances_;
  std::int64_t slices_ = 0;
  LaunchSizer sizer_;
};

}  // namespace kernelscope::raytracer

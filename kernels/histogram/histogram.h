// Counts how often each byte occurs, and equalises an image by those counts.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/filter/filter_job.h"
#include "kernels/runtime/buffer.h"

namespace kernelscope {

inline constexpr int kLevels = 256;

/// Indexed first by a byte's position in its group of four, which for an image is its channel, and then by its value.
using ByteCounts = std::array<std::array<unsigned long long, kLevels>, 4>;

/// Bytes in rows that each start on a multiple of 16.
struct ByteRows {
  explicit ByteRows(std::span<const std::uint8_t> bytes) : first(bytes.data()), length(bytes.size()), stride(length) {}
  explicit ByteRows(ImageView<const Rgba8> image)
      : first(reinterpret_cast<const std::uint8_t*>(image.pixels)),
        length(sizeof(Rgba8) * image.width),
        stride(sizeof(Rgba8) * row_stride<Rgba8>(image.width)),
        count(image.height) {}

  const std::uint8_t* first;
  std::size_t length;
  std::size_t stride;
  std::size_t count = 1;
};

/// `bytes` and `counts` are on `device`.
void count_bytes(Device device, Kernel kernel, const ByteRows& bytes, ByteCounts* counts);

/// Spreads the levels of red, green and blue evenly, by `counts` of the whole input taken in 64 or 256 `bins`. A level
/// becomes 255 times the fraction of pixels in its bin or below, leaving out the lowest bin in use. A channel that uses
/// one bin is kept, and so is alpha. `scratch` is enlarged as needed.
void equalise(const FilterJob<Rgba8>& job, const ByteCounts* counts, int bins, Buffer<std::uint8_t>& scratch);

/// Counts and equalises a whole 16-bit image. `counts` receives the counts of all pixels, by the high byte of each
/// level. The equalisation ignores fully transparent pixels. With 256 `bins`, every level has its own bin, whether the
/// image has 8 or 16 bits per channel.
void count_and_equalise(const FilterJob<Rgba16>& job, ByteCounts* counts, int bins, Buffer<unsigned>& scratch);

ByteCounts reference_counts(ReferenceImage image);
/// `bytes` must be in host memory.
ByteCounts reference_counts(const ByteRows& bytes);

/// The reference for equalise(). Its results are not rounded to whole levels.
class ReferenceEqualiser {
 public:
  ReferenceEqualiser(ReferenceImage image, int bins);

  std::array<double, 4> operator()(Position at) const;

 private:
  ReferenceImage image_;
  std::array<std::vector<double>, 3> curves_;
};

}  // namespace kernelscope

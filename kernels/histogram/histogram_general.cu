// Counting and equalising for 16 bits and transparency. The 65,536 counters of a channel do not fit into shared memory,
// so on a GPU each thread adds to global ones.
#include "kernels/histogram/histogram.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/for_each.h"

namespace kernelscope {
namespace {

/// An entry for each channel and level.
struct LevelTable {
  unsigned* entries;
  int levels;

  [[nodiscard]] KS_HOST_DEVICE unsigned& at(int channel, int level) const {
    return entries[(channel * levels) + level];
  }
};

struct CountPixel {
  ImageView<const Rgba16> in;
  LevelTable visible, hidden;

  template <typename Add>
  KS_HOST_DEVICE void count(std::size_t index, const Add& add_one) const {
    const auto [x, y] = position_of(index, in.width);
    const Rgba16 pixel = in.at(x, y);
    const LevelTable table = pixel.a > 0 ? visible : hidden;
    add_one(table.at(0, pixel.r));
    add_one(table.at(1, pixel.g));
    add_one(table.at(2, pixel.b));
    add_one(table.at(3, pixel.a));
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    count(index, [](unsigned& counter) { atomic_add(counter, 1U); });
  }
};

/// A thread for each of the 256 counts of each channel.
struct GatherCounts {
  LevelTable visible, hidden;
  ByteCounts* counts;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [byte, channel] = position_of(index, kLevels);
    const int width = visible.levels / kLevels;
    unsigned long long count = 0;
    for (int level = byte * width; level < (byte + 1) * width; ++level)
      count += visible.at(channel, level) + hidden.at(channel, level);
    (*counts)[channel][byte] = count;
  }
};

/// A thread for each of red, green and blue.
struct PlotCurve16 {
  LevelTable counts, curves;
  int bin_width;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto channel = static_cast<int>(index);
    std::uint64_t all = 0;
    std::uint64_t lowest = 0;
    for (int start = 0; start < counts.levels; start += bin_width) {
      for (int i = 0; i < bin_width; ++i) all += counts.at(channel, start + i);
      if (lowest == 0) lowest = all;
      for (int i = 0; i < bin_width; ++i) curves.at(channel, start + i) = static_cast<unsigned>(all - lowest);
    }
    const std::uint64_t rest = all - lowest;
    const std::uint64_t white = counts.levels - 1;
    for (int level = 0; level < counts.levels; ++level) {
      unsigned& curve = curves.at(channel, level);
      curve = static_cast<unsigned>(rest == 0 ? level : ((white * curve) + (rest / 2)) / rest);
    }
  }
};

struct ApplyCurves16 {
  FilterJob<Rgba16> job;
  LevelTable curves;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const auto [x, y] = job.position(index);
    const Rgba16 pixel = job.in.at(x, y);
    const auto mapped = [&](int channel, int level) { return static_cast<std::uint16_t>(curves.at(channel, level)); };
    job.out.at(x, y) =
        pixel.a == 0 ? pixel : Rgba16{mapped(0, pixel.r), mapped(1, pixel.g), mapped(2, pixel.b), pixel.a};
  }
};

}  // namespace

void count_and_equalise(const FilterJob<Rgba16>& job, ByteCounts* counts, int bins, Buffer<unsigned>& scratch) {
  const int levels = job.white + 1;
  const std::size_t table_size = Size{levels, 4}.area();
  scratch.grow_to(job.device, 3 * table_size);
  scratch.fill_with_byte(0);
  const LevelTable visible{scratch.data(), levels};
  const LevelTable hidden{scratch.data() + table_size, levels};
  const LevelTable curves{scratch.data() + (2 * table_size), levels};

  const CountPixel counter{job.in, visible, hidden};
  if (job.device.is_gpu()) {
    for_each(job.device, "count levels", job.pixel_count(), counter);
  } else {
    // One core with plain additions beats several that fight over the same counters.
    for (std::size_t index = 0; index < job.pixel_count(); ++index) counter.count(index, [](unsigned& at) { ++at; });
  }
  for_each(job.device, "gather counts", Size{kLevels, 4}.area(), GatherCounts{visible, hidden, counts});
  for_each(job.device, "plot curves", 3, PlotCurve16{visible, curves, bins == kLevels ? 1 : levels / bins});
  for_each(job.device, "apply curves", job.pixel_count(), ApplyCurves16{job, curves});
}

}  // namespace kernelscope

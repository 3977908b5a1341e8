#include "app/paint/array_picture.h"
#include "app/paint/paint.h"

namespace kernelscope::chart {
namespace {

constexpr std::size_t kMinRunLength = 8;

struct Half {
  std::uint16_t bits;
};

template <typename T>
KS_HOST_DEVICE T number_of(T stored) {
  return stored;
}

KS_HOST_DEVICE float number_of(Half half) {
  const int exponent = (half.bits >> 10U) & 31U;
  const int fraction = half.bits & 1023U;
  if (exponent == 31) return std::numeric_limits<float>::infinity();
  const float size = ldexpf(static_cast<float>(fraction + (exponent > 0 ? 1024 : 0)), std::max(exponent, 1) - 25);
  return half.bits >> 15U != 0 ? -size : size;
}

/// A thread takes its share of a cell. On a GPU the shares are interleaved, so that a warp reads neighbours.
struct SummariseShare {
  Numbers numbers;
  Size cells;
  Size shares;  // of a cell
  Summary* out;

  /// A `step` that is known at compile time lets a CPU use vector instructions.
  template <typename Stored, typename Step>
  KS_HOST_DEVICE void add_run(std::size_t first, std::size_t end, Step given_step, Summary& summary) const {
    const std::size_t step = given_step;
    const auto* values = reinterpret_cast<const Stored*>(numbers.data);
    using Number = decltype(number_of(Stored()));
    constexpr Number kMaxNumber = std::numeric_limits<Number>::max();
    constexpr Number kMinNumber = std::numeric_limits<Number>::lowest();
    Number low = kMaxNumber;
    Number high = kMinNumber;
    int not_finite = 0;
#ifndef __CUDA_ARCH__
#pragma omp simd reduction(min : low) reduction(max : high) reduction(| : not_finite)
#endif
    for (std::size_t i = first; i < end; i += step) {
      const Number value = number_of(values[i]);
      low = value < low ? value : low;
      high = value > high ? value : high;
      not_finite |= static_cast<int>(value - value != 0);  // NOLINT(misc-redundant-expression)
    }
    if (not_finite == 0 && first < end) summary.add({static_cast<double>(low), static_cast<double>(high)});
    for (std::size_t i = first; not_finite != 0 && i < end; i += step) {
      const auto value = static_cast<double>(number_of(values[i]));
      summary.add(std::isfinite(value) ? Summary{value, value} : Summary{.not_finite = 1, .first_not_finite = i});
    }
  }

  template <typename Stored>
  [[nodiscard]] KS_HOST_DEVICE Summary share(std::size_t index) const {
    const Position cell = position_of(index / shares.area(), cells.width);
    const Position own = position_of(index % shares.area(), shares.width);
    const std::size_t left = (cell.x * numbers.columns / cells.width) + own.x;
    const std::size_t right = (cell.x + 1) * numbers.columns / cells.width;
    const std::size_t bottom = (cell.y + 1) * numbers.rows / cells.height;
    const std::size_t top = (cell.y * numbers.rows / cells.height) + own.y;
    const std::size_t pitch = numbers.columns;
    Summary summary;
    // Each run has a fixed cost, so a narrow cell is read by columns.
    if (pitch < kMinRunLength * cells.width) {
      for (std::size_t column = left; column < right; column += shares.width)
        add_run<Stored>((top * pitch) + column, bottom * pitch, shares.height * pitch, summary);
      return summary;
    }
#ifdef __CUDA_ARCH__
    const std::size_t step = shares.width;
#else
    const std::integral_constant<std::size_t, 1> step;
#endif
    for (std::size_t row = top; row < bottom; row += shares.height)
      add_run<Stored>((row * pitch) + left, (row * pitch) + right, step, summary);
    return summary;
  }

  template <typename Signed>
  [[nodiscard]] KS_HOST_DEVICE Summary whole_share(std::size_t index) const {
    return numbers.is_signed ? share<Signed>(index) : share<std::make_unsigned_t<Signed>>(index);
  }

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    switch (numbers.bytes) {
      case 2: out[index] = numbers.is_floating ? share<Half>(index) : whole_share<std::int16_t>(index); break;
      case 4: out[index] = numbers.is_floating ? share<float>(index) : whole_share<std::int32_t>(index); break;
      case 8: out[index] = numbers.is_floating ? share<double>(index) : whole_share<std::int64_t>(index); break;
      default: out[index] = whole_share<std::int8_t>(index);
    }
  }
};

struct MergeSummaries {
  const Summary* in;
  std::size_t each;
  Summary* out;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    Summary summary;
    for (std::size_t i = 0; i < each; ++i) summary.add(in[(index * each) + i]);
    out[index] = summary;
  }
};

template <typename Painter>
struct PaintRectPixel {
  ImageView<Rgba8> image;
  Position corner;
  Size size;
  Painter painter;

  KS_HOST_DEVICE void operator()(std::size_t index) const {
    const Position at = position_of(index, size.width);
    image.at(corner.x + at.x, corner.y + at.y) = opaque(painter(at, size));
  }
};

template <typename Painter>
void paint_rect(Device device, Rect rect, ImageView<Rgba8> image, const Painter& painter) {
  const Position corner{std::max(static_cast<int>(rect.left), 0), std::max(static_cast<int>(rect.top), 0)};
  const Size size{std::min(static_cast<int>(rect.width), image.width - corner.x),
                  std::min(static_cast<int>(rect.height), image.height - corner.y)};
  if (size.width > 0 && size.height > 0)
    for_each(device, "array picture", size.area(), PaintRectPixel<Painter>{image, corner, size, painter});
}

struct PlotColor {
  const Summary* cells;
  int count;
  Summary range;

  KS_HOST_DEVICE Vec3f operator()(Position at, Size size) const {
    constexpr int kWideCell = 6;  // pixels; such cells are bars with gaps, and narrower ones are joined into a line
    const auto cell_at = [&](int x) { return std::min(std::max(x, 0), size.width - 1) * count / size.width; };
    const Summary& cell = cells[cell_at(at.x)];
    const Summary& before = cells[cell_at(at.x - 1)];
    const bool has_bars = size.width >= kWideCell * count;
    if (has_bars && &cell != &before) return plot_paper();
    if (cell.not_finite + before.not_finite > 0) return not_finite_color();
    const float level = 1 - ((static_cast<float>(at.y) + 0.5F) / static_cast<float>(size.height));
    const float low = range.fraction_of(std::min(cell.low, before.high));
    const float high = range.fraction_of(std::max(cell.high, before.low));
    const float zero = range.fraction_of(0);
    const bool is_under = level >= std::min(zero, low) && level <= std::max(zero, high);
    const float pixels_away = std::max(low - level, level - high) * static_cast<float>(size.height);
    return mix(plot_paper(), spectrum(level), std::max(clamp01(1.5F - pixels_away), is_under ? 0.2F : 0));
  }
};

struct HeatColor {
  const Summary* cells;
  Size grid;
  Summary range;

  KS_HOST_DEVICE Vec3f operator()(Position at, Size size) const {
    const Summary& cell = cells[(at.y * grid.height / size.height * grid.width) + (at.x * grid.width / size.width)];
    return cell.not_finite > 0 ? not_finite_color() : heat(range.fraction_of((cell.low / 2) + (cell.high / 2)));
  }
};

struct ScaleColor {
  KS_HOST_DEVICE Vec3f operator()(Position at, Size size) const {
    return heat(static_cast<float>(at.x) / static_cast<float>(size.width));
  }
};

struct PaperColor {
  KS_HOST_DEVICE Vec3f operator()(Point /*pixel*/) const { return paper(); }
};

/// Splits each cell among several threads, because one thread for each of a few large cells would leave most of a GPU
/// idle.
Size shares_of_a_cell(Device device, const Numbers& numbers, Size cells) {
  constexpr std::size_t kEnoughThreads = 1 << 17;
  constexpr std::size_t kMaxParts = 256;
  if (!device.is_gpu()) return {1, 1};
  const std::size_t wanted = std::clamp<std::size_t>(kEnoughThreads / cells.area(), 1, kMaxParts);
  const std::size_t across = std::min(wanted, numbers.columns / cells.width);
  return {static_cast<int>(across), static_cast<int>(std::min(wanted / across, numbers.rows / cells.height))};
}

}  // namespace

Summary ArrayPainter::summarise(Device device, const Numbers& numbers, Size cells) {
  size_ = {static_cast<int>(std::min<std::size_t>(std::max(cells.width, 1), numbers.columns)),
           static_cast<int>(std::min<std::size_t>(std::max(cells.height, 1), numbers.rows))};
  const Size shares = shares_of_a_cell(device, numbers, size_);
  cells_.grow_to(device, size_.area());
  if (shares.area() == 1) {
    for_each(device, "array cells", size_.area(), SummariseShare{numbers, size_, shares, cells_.data()});
  } else {
    const std::size_t count = size_.area() * shares.area();
    shares_.grow_to(device, count);
    for_each(device, "array cells", count, SummariseShare{numbers, size_, shares, shares_.data()});
    for_each(device, "array cells", size_.area(), MergeSummaries{shares_.data(), shares.area(), cells_.data()});
  }
  std::vector<Summary> groups(std::max(size_.width, size_.height));
  groups_.grow_to(device, groups.size());
  for_each(device, "array range", groups.size(),
           MergeSummaries{cells_.data(), size_.area() / groups.size(), groups_.data()});
  copy_bytes(device, groups.data(), groups_.data(), groups.size() * sizeof(Summary));
  Summary whole;
  for (const Summary& group : groups) whole.add(group);
  return whole;
}

void ArrayPainter::plot(Device device, const Summary& range, Rect rect, ImageView<Rgba8> image) const {
  paint_rect(device, rect, image, PlotColor{cells_.data(), size_.width, range});
}

void ArrayPainter::heat_map(Device device, const Summary& range, Rect rect, ImageView<Rgba8> image) const {
  paint_rect(device, rect, image, HeatColor{cells_.data(), size_, range});
}

void paint_paper(Device device, ImageView<Rgba8> image) { paint(device, "array paper", image, PaperColor()); }

void paint_scale(Device device, Rect rect, ImageView<Rgba8> image) { paint_rect(device, rect, image, ScaleColor()); }

}  // namespace kernelscope::chart

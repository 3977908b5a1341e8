#include "app/serve/frame_encoder.h"

#include <algorithm>
#include <bit>
#include <future>
#include <span>
#include <utility>

#include "app/io/image/codecs.h"

namespace kernelscope::serve {
namespace {

using namespace std::chrono_literals;

/// The panels' figures and plot go on changing in a paused window, but in fewer than one pixel in this many.
constexpr std::size_t kFewChanged = 50;
constexpr auto kStillAfter = 250ms;
constexpr int kBands = 8;

bool differ(Rgba8 a, Rgba8 b) { return std::bit_cast<std::uint32_t>(a) != std::bit_cast<std::uint32_t>(b); }

std::span<const Rgba8> row_of(const Picture& picture, int y) {
  return std::span(picture.pixels).subspan(Size{picture.size.width, y}.area(), picture.size.width);
}

/// Rows from `first` up to `end`.
struct Rows {
  int first = 0;
  int end = 0;

  [[nodiscard]] bool is_empty() const { return end <= first; }
  [[nodiscard]] Rows joined(Rows other) const {
    if (is_empty() || other.is_empty()) return is_empty() ? other : *this;
    return {std::min(first, other.first), std::max(end, other.end)};
  }
};

/// Returns the rows that have changed, or nothing if many pixels have.
std::optional<Rows> rows_of_few_changes(const Picture& before, const Picture& now) {
  if (before.size != now.size) return std::nullopt;
  Rows rows;
  std::size_t changed = 0;
  for (int y = 0; y < now.size.height; ++y) {
    const std::span<const Rgba8> old = row_of(before, y);
    const std::span<const Rgba8> own = row_of(now, y);
    std::size_t in_row = 0;
    for (std::size_t x = 0; x < own.size(); ++x) in_row += differ(old[x], own[x]) ? 1 : 0;
    if (in_row > 0) rows = rows.joined({y, y + 1});
    changed += in_row;
    if (changed > now.size.area() / kFewChanged) return std::nullopt;
  }
  return rows;
}

std::vector<Strip> jpeg_strips(const Picture& frame, int quality) {
  constexpr int kBlockRows = 16;  // JPEG's blocks are this high, so strips of whole blocks add no seams
  const int height = kBlockRows * divide_up(frame.size.height, kBands * kBlockRows);
  std::vector<std::future<Strip>> encoding;
  for (int first = 0; first < frame.size.height; first += height) {
    encoding.push_back(std::async(std::launch::async, [&frame, first, height, quality] {
      const Size size{frame.size.width, std::min(height, frame.size.height - first)};
      const std::span pixels(row_of(frame, first).data(), size.area());
      return Strip{first, encode_small_jpeg({size, {pixels.begin(), pixels.end()}}, quality)};
    }));
  }
  std::vector<Strip> strips(encoding.size());
  std::ranges::transform(encoding, strips.begin(), &std::future<Strip>::get);
  return strips;
}

}  // namespace

std::optional<Patch> FrameEncoder::encode(std::shared_ptr<const Picture> frame, Clock::time_point now) {
  const std::shared_ptr<const Picture> before = std::exchange(last_, std::move(frame));
  const Size size = last_->size;
  const std::optional<Rows> changed = before ? rows_of_few_changes(*before, *last_) : std::nullopt;
  if (!changed) {
    last_moved_ = now;
    exact_rows_ = 0;
    return Patch{.frame = size, .strips = jpeg_strips(*last_, quality_)};
  }
  Rows band{exact_rows_, exact_rows_};
  if (now - last_moved_ >= kStillAfter)
    exact_rows_ = band.end = std::min(exact_rows_ + divide_up(size.height, kBands), size.height);
  const Rows rows = changed->joined(band);
  if (rows.is_empty()) return std::nullopt;
  Picture patch{.size = {size.width, rows.end - rows.first}, .has_alpha = true};
  patch.pixels.resize(patch.size.area());
  for (int y = rows.first; y < rows.end; ++y) {
    const bool is_in_band = y >= band.first && y < band.end;
    std::ranges::transform(row_of(*before, y), row_of(*last_, y),
                           &patch.pixels[Size{size.width, y - rows.first}.area()],
                           [&](Rgba8 old, Rgba8 own) { return is_in_band || differ(old, own) ? own : Rgba8{}; });
  }
  return Patch{size, true, {{rows.first, encode_png(patch)}}};
}

void FrameEncoder::note_delay(Clock::duration delay) {
  // With two frames in flight, these delays mean 18 and 22 frames a second.
  constexpr auto kTooSlow = 110ms;
  constexpr auto kQuickEnough = 90ms;
  constexpr int kMinQuality = 20;
  if (delay > kTooSlow) quality_ = std::max(quality_ - 5, kMinQuality);
  if (delay < kQuickEnough) quality_ = std::min(quality_ + 1, kMaxQuality);
}

}  // namespace kernelscope::serve

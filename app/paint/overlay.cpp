#include "app/paint/overlay.h"

#include <cmath>

#include "app/core/units.h"
#include "app/paint/sheet.h"

namespace kernelscope {
namespace {

using chart::Point;
using chart::Rect;

constexpr Size kDefaultView{952, 588};
constexpr float kTextHeight = 15;
constexpr float kTickLength = 4;

/// Multiples of 1, 2 or 5 times a power of ten, no more than `most` of them.
std::vector<double> round_values(double first, double last, double most, double finest) {
  constexpr double kMaxTicks = 200;
  const double low = std::min(first, last);
  const double high = std::max(first, last);
  const double least = std::max((high - low) / std::clamp(most, 1.0, kMaxTicks), finest);
  const bool has_range = least > 1e-12 * std::abs(high) && std::isfinite(least) && low < high;
  if (!has_range) return {};
  double step = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= step < least ? factor : 1;
  std::vector<double> values;
  for (auto i = static_cast<std::int64_t>(std::ceil(low / step)); static_cast<double>(i) * step <= high; ++i)
    values.push_back(static_cast<double>(i) * step);
  return values;
}

}  // namespace

void Overlay::begin(Size size) {
  marks_.clear();
  unit_ = std::min(static_cast<float>(size.width) / kDefaultView.width,
                   static_cast<float>(size.height) / kDefaultView.height);
}

Rect Overlay::inset(Rect rect, float left, float top, float right, float bottom) const {
  return {rect.left + (left * unit_), rect.top + (top * unit_), std::max(rect.width - ((left + right) * unit_), unit_),
          std::max(rect.height - ((top + bottom) * unit_), unit_)};
}

Point Overlay::beside(Point point, float right, float down) const {
  return {point.x + (right * unit_), point.y + (down * unit_)};
}

void Overlay::text(std::string text, Point at, Anchor anchor, Vec3f color) {
  marks_.push_back({Mark::Kind::kText, at, at, color, static_cast<float>(anchor) / 2, std::move(text)});
}

void Overlay::line(Point from, Point to, Vec3f color, float width) {
  if (std::isfinite(from.x + from.y + to.x + to.y))
    marks_.push_back({Mark::Kind::kLine, from, to, color, width * unit_});
}

void Overlay::box(Rect rect, Vec3f color) { marks_.push_back({Mark::Kind::kBox, rect.at(0, 0), rect.at(1, 1), color}); }

void Overlay::outline(Rect rect, Vec3f color, float width) {
  for (const float side : {0.0F, 1.0F}) {
    line(rect.at(0, side), rect.at(1, side), color, width);
    line(rect.at(side, 0), rect.at(side, 1), color, width);
  }
}

void Overlay::ticks_below(Rect plot, double first, double last, double finest) {
  for (const double value : round_values(first, last, plot.width / (90 * unit_), finest)) {
    const Point at = plot.at(static_cast<float>((value - first) / (last - first)), 1);
    line(at, beside(at, 0, kTickLength), kDimInk);
    text(format_number(value), beside(at, 0, kTextHeight), Anchor::kMiddle);
  }
}

void Overlay::ticks_beside(Rect plot, double first, double last, double finest) {
  for (const double value : round_values(first, last, plot.height / (32 * unit_), finest)) {
    const Point at = plot.at(0, static_cast<float>((value - first) / (last - first)));
    line(at, beside(at, -kTickLength, 0), kDimInk);
    text(format_number(value), beside(at, -2 * kTickLength, 0), Anchor::kRight);
  }
}

void Overlay::stamp(Device device, ImageView<Rgba8> image) {
  if (ink_.size() != image.size() || marks_ != rasterised_) {
    Sheet sheet(image.size());
    for (const Mark& mark : marks_) {
      switch (mark.kind) {
        case Mark::Kind::kText: sheet.write(mark.text, mark.from, mark.size, kTextHeight * unit_, mark.color); break;
        case Mark::Kind::kLine: sheet.stroke(mark.from, mark.to, mark.size, mark.color); break;
        case Mark::Kind::kBox: sheet.fill(mark.from, mark.to, mark.color); break;
      }
    }
    if (ink_.size() != image.size()) ink_ = Image<Rgba8>(device, image.size());
    copy_bytes(device, ink_.buffer().data(), sheet.pixels().data(), sheet.pixels().size_bytes());
    rasterised_ = marks_;
  }
  chart::stamp(device, ink_.read_only(), image);
}

}  // namespace kernelscope

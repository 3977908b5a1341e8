// Labels and lines over a picture. They are drawn into it, so that screenshots and videos have them too.
#pragma once

#include <string>
#include <vector>

#include "app/paint/chart.h"

namespace kernelscope {

inline constexpr Vec3f kInk{0.89F, 0.91F, 0.95F};
inline constexpr Vec3f kDimInk{0.57F, 0.61F, 0.69F};
inline constexpr Vec3f kFaintInk{0.19F, 0.22F, 0.3F};
inline constexpr Vec3f kMintInk{0.33F, 0.87F, 0.7F};

/// Sizes are in units that scale with the picture. One unit is one pixel at the default window size.
class Overlay {
 public:
  /// Which part of a text is placed at the given point. Vertically, text is always centered on the point.
  enum class Anchor : std::uint8_t { kLeft, kMiddle, kRight };

  /// Drops the marks so far.
  void begin(Size size);
  [[nodiscard]] float unit() const { return unit_; }
  /// `rect` without the given margins, which are in the overlay's units.
  [[nodiscard]] chart::Rect inset(chart::Rect rect, float left, float top, float right, float bottom) const;
  /// `point`, moved by so many units.
  [[nodiscard]] chart::Point beside(chart::Point point, float right, float down) const;

  void text(std::string text, chart::Point at, Anchor anchor = Anchor::kLeft, Vec3f color = kDimInk);
  void line(chart::Point from, chart::Point to, Vec3f color = kFaintInk, float width = 1);
  void disc(chart::Point center, float radius, Vec3f color) { line(center, center, color, 2 * radius); }
  void box(chart::Rect rect, Vec3f color);
  void outline(chart::Rect rect, Vec3f color = kFaintInk, float width = 1);
  /// Draws ticks at round values between `first` and `last`, along the bottom of `plot` or down its left side.
  void ticks_below(chart::Rect plot, double first, double last, double finest = 0);
  void ticks_beside(chart::Rect plot, double first, double last, double finest = 0);

  /// The marks are rasterised and uploaded only if they have changed.
  void stamp(Device device, ImageView<Rgba8> image);

 private:
  struct Mark {
    enum class Kind : std::uint8_t { kText, kLine, kBox };

    Kind kind;
    chart::Point from;
    chart::Point to;
    Vec3f color;
    float size = 0;  // a line's width, or the fraction of a text that lies left of its point
    std::string text{};

    bool operator==(const Mark&) const = default;
  };

  float unit_ = 1;
  std::vector<Mark> marks_;
  std::vector<Mark> rasterised_;
  Image<Rgba8> ink_;
};

}  // namespace kernelscope

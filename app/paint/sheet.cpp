#include "app/paint/sheet.h"

#include <stb_truetype.h>

#include <cmath>

#include "app/core/embedded.h"

namespace kernelscope {
namespace {

using chart::Point;

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo loaded = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(embedded_file("regular.font").data()), 0);
    return info;
  }();
  return &loaded;
}

float advance_of(char letter) {
  int advance = 0;
  stbtt_GetCodepointHMetrics(font(), static_cast<unsigned char>(letter), &advance, nullptr);
  return static_cast<float>(advance);
}

}  // namespace

template <typename Cover>
void Sheet::shade(Point from, Point to, Vec3f color, const Cover& cover) {
  const auto within = [](float place, int extent) {
    return static_cast<int>(std::clamp(place, 0.0F, static_cast<float>(extent)));
  };
  const ImageView<Rgba8> image{pixels_.data(), size_.width, size_.height};
  Rgba8 ink = opaque(color);
  for (int y = within(from.y, size_.height); y < within(std::ceil(to.y), size_.height); ++y) {
    for (int x = within(from.x, size_.width); x < within(std::ceil(to.x), size_.width); ++x) {
      ink.a = static_cast<std::uint8_t>(255 * clamp01(cover(x, y)));
      // Not blended, so that the pieces of one line do not add up where they overlap.
      if (ink.a >= image.at(x, y).a) image.at(x, y) = ink;
    }
  }
}

void Sheet::stroke(Point from, Point to, float width, Vec3f color) {
  /// A long diagonal line covers little of its bounding box, so it is drawn in short pieces.
  constexpr float kPieceLength = 16;
  constexpr float kMaxPieces = 4096;
  const Vec3f along{to.x - from.x, to.y - from.y, 0};
  const float reach = (width + 1) / 2;
  const auto cover = [&](int x, int y) {
    const Vec3f offset{static_cast<float>(x) + 0.5F - from.x, static_cast<float>(y) + 0.5F - from.y, 0};
    return reach - length(offset - (along * clamp01(dot(offset, along) / (dot(along, along) + 1e-6F))));
  };
  const int pieces = 1 + static_cast<int>(std::min(length(along) / kPieceLength, kMaxPieces));
  const Vec3f piece = along / static_cast<float>(pieces);
  for (int i = 0; i < pieces; ++i) {
    const Vec3f middle = Vec3f{from.x, from.y, 0} + (piece * (static_cast<float>(i) + 0.5F));
    const Point half{(std::abs(piece.x) / 2) + reach, (std::abs(piece.y) / 2) + reach};
    shade({middle.x - half.x, middle.y - half.y}, {middle.x + half.x, middle.y + half.y}, color, cover);
  }
}

void Sheet::fill(Point from, Point to, Vec3f color) {
  shade(from, to, color, [](int, int) { return 1.0F; });
}

void Sheet::write(std::string_view text, Point at, float before, float height, Vec3f color) {
  constexpr float kMiddleToBaseline = 0.3F;
  const float scale = stbtt_ScaleForPixelHeight(font(), height);
  for (const char letter : text) at.x -= before * scale * advance_of(letter);
  if (std::abs(at.x) > 2.0F * static_cast<float>(size_.width) ||
      std::abs(at.y) > 2.0F * static_cast<float>(size_.height))
    return;
  const float baseline = std::round(at.y + (kMiddleToBaseline * height));
  for (const char letter : text) {
    Size glyph;
    Position offset;
    unsigned char* levels = stbtt_GetCodepointBitmapSubpixel(font(), scale, scale, at.x - std::floor(at.x), 0,
                                                             static_cast<unsigned char>(letter), &glyph.width,
                                                             &glyph.height, &offset.x, &offset.y);
    const Point corner{std::floor(at.x) + static_cast<float>(offset.x), baseline + static_cast<float>(offset.y)};
    shade(corner, {corner.x + static_cast<float>(glyph.width), corner.y + static_cast<float>(glyph.height)}, color,
          [&](int x, int y) {
            return levels[((y - static_cast<int>(corner.y)) * glyph.width) + x - static_cast<int>(corner.x)] / 255.0F;
          });
    stbtt_FreeBitmap(levels, nullptr);
    at.x += scale * advance_of(letter);
  }
}

}  // namespace kernelscope

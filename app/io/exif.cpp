#include "app/io/exif.h"

#include <libexif/exif-data.h>

#include <array>
#include <memory>
#include <utility>

namespace kernelscope {
namespace {

/// How to find an upright pixel in the stored picture: swap x and y, then count from the far edges.
struct Turn {
  bool swap, from_right, from_bottom;
};

constexpr int kAlreadyUpright = 1;
/// For orientations 2 to 8.
constexpr std::array<Turn, 7> kTurns{{{false, true, false},
                                      {false, true, true},
                                      {false, false, true},
                                      {true, false, false},
                                      {true, false, true},
                                      {true, true, true},
                                      {true, true, false}}};

int orientation_in(std::string_view metadata) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(metadata.data()),
                              static_cast<unsigned>(metadata.size())),
      &exif_data_unref);
  if (!exif) return kAlreadyUpright;
  // The other directories may hold the orientation of a thumbnail.
  const ExifEntry* const entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return kAlreadyUpright;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

}  // namespace

Picture upright(Picture stored, std::string_view metadata) {
  const int index = orientation_in(metadata) - kAlreadyUpright - 1;
  if (index < 0 || index >= std::ssize(kTurns)) return stored;
  const Turn turn = kTurns[index];
  const auto [width, height] = stored.size;
  Picture turned{turn.swap ? Size{height, width} : stored.size, {}, stored.is_grey, stored.has_alpha};
  turned.pixels.reserve(stored.pixels.size());
  for (int y = 0; y < turned.size.height; ++y) {
    for (int x = 0; x < turned.size.width; ++x) {
      auto [column, row] = turn.swap ? std::pair(y, x) : std::pair(x, y);
      if (turn.from_right) column = width - 1 - column;
      if (turn.from_bottom) row = height - 1 - row;
      turned.pixels.push_back(stored.pixels[Size{width, row}.area() + column]);
    }
  }
  return turned;
}

}  // namespace kernelscope

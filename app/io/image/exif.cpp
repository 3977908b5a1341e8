#include "app/io/image/exif.h"

#include <libexif/exif-data.h>

#include <array>
#include <memory>
#include <utility>

#include "app/io/image/samples.h"

namespace kernelscope {
namespace {

/// How to find an upright pixel in the stored picture: swap x and y, then count from the far edges.
struct Orientation {
  bool swap, from_right, from_bottom;
};

constexpr int kAlreadyUpright = 1;
/// For orientations 2 to 8.
constexpr std::array<Orientation, 7> kOrientations{{{false, true, false},
                                                    {false, true, true},
                                                    {false, false, true},
                                                    {true, false, false},
                                                    {true, false, true},
                                                    {true, true, true},
                                                    {true, true, false}}};

Position stored_position(Position upright, Size stored, Orientation orientation) {
  const auto [x, y] = orientation.swap ? Position{upright.y, upright.x} : upright;
  return {orientation.from_right ? stored.width - 1 - x : x, orientation.from_bottom ? stored.height - 1 - y : y};
}

template <typename Pixel>
std::vector<Pixel> reoriented(const std::vector<Pixel>& stored, Size size, Orientation orientation) {
  constexpr int kTile = 64;  // a column of so many pixels stays in the cache until its neighbours have been read
  const Size upright = orientation.swap ? Size{size.height, size.width} : size;
  std::vector<Pixel> pixels = vector_with_capacity<Pixel>(stored.size());
  pixels.resize(stored.size());
#pragma omp parallel for
  for (int top = 0; top < upright.height; top += kTile) {
    for (int left = 0; left < upright.width; left += kTile) {
      for (int y = top; y < std::min(top + kTile, upright.height); ++y) {
        for (int x = left; x < std::min(left + kTile, upright.width); ++x) {
          const Position from = stored_position({x, y}, size, orientation);
          pixels[Size{upright.width, y}.area() + x] = stored[Size{size.width, from.y}.area() + from.x];
        }
      }
    }
  }
  return pixels;
}

}  // namespace

int orientation_in(std::string_view exif) {
  const std::string block = std::string(exif.starts_with("Exif") ? "" : std::string_view("Exif\0\0", 6)).append(exif);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()),
                              static_cast<unsigned>(block.size())),
      &exif_data_unref);
  if (!data) return kAlreadyUpright;
  // The other directories may hold the orientation of a thumbnail.
  const ExifEntry* const entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return kAlreadyUpright;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

void turn_upright(Picture& picture, int orientation) {
  const int index = orientation - kAlreadyUpright - 1;
  if (index < 0 || index >= std::ssize(kOrientations)) return;
  with_pixels(picture,
              [&](auto& pixels, int /*white*/) { pixels = reoriented(pixels, picture.size, kOrientations.at(index)); });
  if (kOrientations.at(index).swap) std::swap(picture.size.width, picture.size.height);
}

}  // namespace kernelscope

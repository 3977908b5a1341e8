// A TIFF's first page, through libtiff.
#include <bit>
#include <cstring>
#include <utility>

#include "app/io/image/codecs.h"
#include "app/io/image/color_profile.h"
#include "app/io/image/exif.h"
#include "app/io/image/tiff_file.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

/// How the samples are stored. They come in blocks, which are tiles, or strips as wide as the picture.
struct Layout {
  Layout(const TiffFile& file, Size size)
      : bits(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
        samples(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        photometric(
            file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB)),
        has_planes(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
        is_tiled(TIFFIsTiled(file.get()) != 0),
        block(is_tiled ? checked_size(file.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                      file.field<std::uint32_t>(TIFFTAG_TILELENGTH))
                       : checked_size(size.width, std::min<std::int64_t>(
                                                      file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), size.height))) {
    if (file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT || bits > 16)
      throw InputError("a TIFF of signed, 32-bit or floating-point samples is not supported; convert it to 16 bits");
    if (!is_grey()) colors = photometric == PHOTOMETRIC_SEPARATED ? 4 : 3;
    file.require(bits > 0 && (samples >= colors || !is_plain()));
    std::uint16_t count = 0;
    const std::uint16_t* extras = nullptr;
    TIFFGetFieldDefaulted(file.get(), TIFFTAG_EXTRASAMPLES, &count, &extras);
    // Writers often leave the one extra sample of RGBA unspecified.
    has_alpha =
        samples > colors && ((count > 0 && extras[0] != EXTRASAMPLE_UNSPECIFIED) || (colors == 3 && samples == 4));
    is_premultiplied = has_alpha && count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    if (has_alpha && colors == 4)
      throw InputError("a TIFF of CMYK with transparency is not supported; convert it to RGB");
  }

  [[nodiscard]] bool is_grey() const {
    return photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE;
  }
  /// Whether the samples are the pixels' own levels, rather than indices or YCbCr.
  [[nodiscard]] bool is_plain() const {
    return is_grey() || photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_SEPARATED;
  }
  [[nodiscard]] int channels() const { return colors + (has_alpha ? 1 : 0); }

  int bits, samples, photometric;
  bool has_planes, is_tiled;
  Size block;
  int colors = 1;
  bool has_alpha = false;
  bool is_premultiplied = false;
};

/// libtiff has put 16-bit samples into this machine's order. Others are packed from each byte's highest bit on.
unsigned sample_in(const std::uint8_t* row, std::size_t index, int bits) {
  if (bits == 8) return row[index];
  std::uint16_t sample = 0;
  if (bits == 16) std::memcpy(&sample, row + (2 * index), 2);
  for (std::size_t bit = index * bits; bits < 16 && bit < (index + 1) * bits; ++bit)
    sample = static_cast<std::uint16_t>((sample << 1U) | ((row[bit / 8] >> (7 - (bit % 8))) & 1U));
  return sample;
}

/// Reads the row of blocks that starts at `top`, and returns its pixels' channels side by side.
std::vector<std::uint16_t> read_band(const TiffFile& file, const Layout& layout, Size size, int top,
                                     std::span<std::uint8_t> block) {
  TIFF* tiff = file.get();
  const int rows = std::min(layout.block.height, size.height - top);
  const std::size_t row_bytes = layout.is_tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
  const int step = layout.has_planes ? 1 : layout.samples;
  const std::size_t channels = layout.channels();
  std::vector<std::uint16_t> band;
  for (int left = 0; left < size.width; left += layout.block.width) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      if (const auto plane = static_cast<std::uint16_t>(channel); layout.has_planes || plane == 0) {
        const tmsize_t count = layout.is_tiled
                                   ? TIFFReadTile(tiff, block.data(), left, top, 0, plane)
                                   : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block.data(), -1);
        file.require(std::cmp_greater_equal(count, rows * row_bytes));
      }
      band.resize(Size{size.width, rows}.area() * channels);
      const std::size_t columns = std::min(layout.block.width, size.width - left);
      for (int y = 0; y < rows; ++y) {
        std::uint16_t* to = &band[((Size{size.width, y}.area() + left) * channels) + channel];
        for (std::size_t x = 0; x < columns; ++x) {
          to[x * channels] = static_cast<std::uint16_t>(
              sample_in(&block[y * row_bytes], (x * step) + (layout.has_planes ? 0 : channel), layout.bits));
        }
      }
    }
  }
  return band;
}

void scale_to_levels(std::span<std::uint16_t> band, const Layout& layout, unsigned white) {
  const unsigned maximum = (1U << layout.bits) - 1;
  if (maximum == white && !layout.is_premultiplied && layout.photometric != PHOTOMETRIC_MINISWHITE) return;
  for (; !band.empty(); band = band.subspan(layout.channels())) {
    const unsigned full = layout.is_premultiplied ? std::max<unsigned>(band[layout.colors], 1) : maximum;
    for (std::uint16_t& sample : band.first(layout.colors))
      sample = level_of(std::min<unsigned>(sample, full), full, white);
    if (layout.has_alpha) band[layout.colors] = level_of(band[layout.colors], maximum, white);
    if (layout.photometric == PHOTOMETRIC_MINISWHITE) band[0] = static_cast<std::uint16_t>(white - band[0]);
  }
}

void read_plain(const TiffFile& file, const Layout& layout, Picture& picture) {
  reserve_pixels(picture);
  Buffer<std::uint8_t> block(Device::cpu(), layout.is_tiled ? TIFFTileSize(file.get()) : TIFFStripSize(file.get()));
  file.require(block.size() > 0);
  for (int top = 0; top < picture.size.height; top += layout.block.height) {
    std::vector<std::uint16_t> band = read_band(file, layout, picture.size, top, block.span());
    scale_to_levels(band, layout, picture.is_deep ? kWhite16 : kWhite8);
    append_samples(picture, layout.channels(), band);
  }
  if (layout.photometric == PHOTOMETRIC_SEPARATED) convert_from_cmyk(picture);
}

/// libtiff converts palettes, YCbCr and Lab itself, to 8 bits.
void read_converted(const TiffFile& file, Picture& picture) {
  const auto [width, height] = picture.size;
  reserve_pixels(picture);
  Buffer<std::uint32_t> raster(Device::cpu(), picture.size.area());
  TIFFSetField(file.get(), TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);  // it would mirror, but never turn
  file.require(TIFFReadRGBAImageOriented(file.get(), width, height, raster.data(), ORIENTATION_TOPLEFT, 1) != 0);
  for (const std::uint32_t pixel : raster.span()) picture.pixels.push_back(std::bit_cast<Rgba8>(pixel | 0xFF000000U));
  picture.is_grey = looks_grey(picture);
}

}  // namespace

Picture decode_tiff(std::string_view bytes, Extent extent) {
  const TiffFile file(bytes);
  Picture picture{.size = checked_size(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                       file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH))};
  const Layout layout(file, picture.size);
  picture.is_grey = layout.is_grey();
  picture.has_alpha = layout.is_plain() && layout.has_alpha;
  picture.is_deep = layout.is_plain() && layout.bits > 8;
  if (extent == Extent::kHeader) return picture;

  std::uint32_t length = 0;
  const char* block = nullptr;
  if (TIFFGetField(file.get(), TIFFTAG_ICCPROFILE, &length, &block) != 0) picture.profile.assign(block, length);
  picture.has_metadata = file.field<std::uint64_t>(TIFFTAG_EXIFIFD) != 0 ||
                         file.field<std::uint64_t>(TIFFTAG_GPSIFD) != 0 ||
                         TIFFGetField(file.get(), TIFFTAG_XMLPACKET, &length, &block) != 0;
  picture.has_more_frames = TIFFLastDirectory(file.get()) == 0;
  const int orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION);
  layout.is_plain() ? read_plain(file, layout, picture) : read_converted(file, picture);
  turn_upright(picture, orientation);
  return picture;
}

std::string encode_tiff(const Picture& picture) {
  constexpr int kRowsInStrip = 64;
  TiffFile file;
  const auto set = [&](std::uint32_t tag, auto... values) {
    file.require(TIFFSetField(file.get(), tag, values...) != 0);
  };
  const int channels = channel_count(picture.is_grey, picture.has_alpha);
  set(TIFFTAG_IMAGEWIDTH, picture.size.width);
  set(TIFFTAG_IMAGELENGTH, picture.size.height);
  set(TIFFTAG_BITSPERSAMPLE, picture.is_deep ? 16 : 8);
  set(TIFFTAG_SAMPLESPERPIXEL, channels);
  set(TIFFTAG_PHOTOMETRIC, picture.is_grey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_ROWSPERSTRIP, kRowsInStrip);
  set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  set(TIFFTAG_ZIPQUALITY, 1);
  set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (picture.has_alpha) set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
  if (!picture.profile.empty())
    set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(picture.profile.size()), picture.profile.data());
  std::vector<std::uint8_t> row;
  for (int top = 0; top < picture.size.height; top += kRowsInStrip) {
    std::vector<std::uint8_t> strip;
    for (int y = top; y < std::min(top + kRowsInStrip, picture.size.height); ++y) {
      pack_row(picture, y, channels, std::endian::native, row);
      strip.insert(strip.end(), row.begin(), row.end());
    }
    file.require(TIFFWriteEncodedStrip(file.get(), top / kRowsInStrip, strip.data(), std::ssize(strip)) >= 0);
  }
  return file.take_bytes();
}

}  // namespace kernelscope

// Kinds of picture that kernelscope reads but does not write, built here from each format's definition.
#include <lcms2.h>

#include <cstdio>
// It needs <cstdio> first.
#include <jpeglib.h>

#include "app/io/image/picture_file.h"
#include "app/io/image/tiff_file.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

using std::string_literals::operator""s;
using testing::ElementsAre;

std::string bytes_of(cmsHPROFILE profile) {
  cmsUInt32Number length = 0;
  cmsSaveProfileToMem(profile, nullptr, &length);
  std::string bytes(length, 0);
  cmsSaveProfileToMem(profile, bytes.data(), &length);
  cmsCloseProfile(profile);
  return bytes;
}

/// With sRGB's primaries, but levels in proportion to the light.
std::string linear_profile(bool is_grey) {
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(cmsBuildGamma(nullptr, 1), &cmsFreeToneCurve);
  const std::array curves{curve.get(), curve.get(), curve.get()};
  return bytes_of(is_grey ? cmsCreateGrayProfile(&white, curve.get())
                          : cmsCreateRGBProfile(&white, &primaries, curves.data()));
}

Picture through(const Picture& picture, const char* extension) {
  return decode_picture(encode_picture(picture, extension));
}

TEST(Profiles, GoIntoEveryFormatThatHoldsThem) {
  for (const bool is_grey : {false, true}) {
    Picture picture = random_picture({8, 8}, true, false);  // grey pixels may have an RGB profile too
    picture.profile = linear_profile(is_grey);
    for (const char* extension : {".png", ".jpg", ".tif", ".webp"}) {
      if (is_grey && extension == ".webp"s) continue;
      EXPECT_EQ(through(picture, extension).profile, picture.profile) << extension;
    }
    EXPECT_EQ(through(picture, ".png").pixels, picture.pixels);
  }
}

TEST(Profiles, AreAppliedWhereTheyCannotGo) {
  // A fifth of full light is 123.55 in sRGB, or 31,754 at 16 bits.
  const Picture color{
      .size = {1, 1}, .pixels = {{51, 255, 0, 99}}, .has_alpha = true, .profile = linear_profile(false)};
  EXPECT_EQ(through(color, ".bmp").pixels[0], (Rgba8{124, 255, 0, 99}));
  Picture grey{.size = {1, 1}, .pixels = {{51, 51, 51, 255}}, .is_grey = true, .profile = linear_profile(true)};
  for (const char* extension : {".pgm", ".webp"}) {
    EXPECT_NEAR(through(grey, extension).pixels[0].g, 123.55, 0.6) << extension;
    EXPECT_EQ(through(grey, extension).profile, "");
  }
  grey.is_deep = true;
  grey.deep_pixels = {{13107, 13107, 13107, 65535}};
  EXPECT_NEAR(through(grey, ".pgm").deep_pixels[0].r, 31754, 3);
}

TEST(Profiles, ADamagedOneIsDropped) {
  Picture picture = random_picture({8, 8}, false, false);
  picture.profile = std::string(200, 'x');
  EXPECT_EQ(through(picture, ".jpg").profile, "");
}

/// Of `samples` a pixel. `blocks` are its strips or, with a tile's tags, its tiles.
Picture tiff_of(
    Size size, int bits, int samples, int meaning, std::vector<std::string> blocks,
    const std::function<void(TIFF*)>& more_tags = [](TIFF* /*tiff*/) {}) {
  TiffFile file;
  for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, size.width),
                                   {TIFFTAG_IMAGELENGTH, size.height},
                                   {TIFFTAG_BITSPERSAMPLE, bits},
                                   {TIFFTAG_SAMPLESPERPIXEL, samples},
                                   {TIFFTAG_PHOTOMETRIC, meaning},
                                   {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                                   {TIFFTAG_COMPRESSION, COMPRESSION_LZW}})
    TIFFSetField(file.get(), tag, value);
  more_tags(file.get());
  const auto write = TIFFIsTiled(file.get()) != 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  for (std::uint32_t index = 0; std::string & block : blocks)
    write(file.get(), index++, block.data(), std::ssize(block));
  return decode_picture(file.take_bytes());
}

TEST(Tiff, EveryLayoutGivesItsPixels) {
  EXPECT_THAT(tiff_of({2, 1}, 8, 3, PHOTOMETRIC_RGB, {"\1\2", "\3\4", "\5\6"},
                      [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE); })
                  .pixels,
              ElementsAre(Rgba8{1, 3, 5, 255}, Rgba8{2, 4, 6, 255}));
  EXPECT_THAT(tiff_of({2, 1}, 1, 1, PHOTOMETRIC_MINISWHITE, {"\x80"}).pixels,
              ElementsAre(Rgba8{0, 0, 0, 255}, Rgba8{255, 255, 255, 255}));
  EXPECT_THAT(tiff_of({2, 1}, 12, 1, PHOTOMETRIC_MINISBLACK, {"\xFF\xF0\x01"}).deep_pixels,
              ElementsAre(Rgba16{65535, 65535, 65535, 65535}, Rgba16{16, 16, 16, 65535}));
  EXPECT_THAT(tiff_of({1, 1}, 8, 4, PHOTOMETRIC_SEPARATED, {"\xFF\x00\x33\x33"s}).pixels,
              ElementsAre(Rgba8{0, 204, 163, 255}));
  const auto premultiplied = [](TIFF* tiff) {
    const std::uint16_t kind = EXTRASAMPLE_ASSOCALPHA;
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind);
  };
  EXPECT_THAT(tiff_of({1, 1}, 8, 4, PHOTOMETRIC_RGB, {"\x33\x11\x00\x33"s}, premultiplied).pixels,
              ElementsAre(Rgba8{255, 85, 0, 51}));
  const auto turned_palette = [](TIFF* tiff) {
    const std::array<std::uint16_t, 2> rising{0, 65535};
    const std::array<std::uint16_t, 2> falling{65535, 0};
    TIFFSetField(tiff, TIFFTAG_COLORMAP, rising.data(), falling.data(), falling.data());
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_LEFTBOT);
  };
  const Picture turned = tiff_of({2, 1}, 1, 1, PHOTOMETRIC_PALETTE, {"\x80"}, turned_palette);
  EXPECT_EQ(turned.size, (Size{1, 2}));
  EXPECT_THAT(turned.pixels, ElementsAre(Rgba8{0, 255, 255, 255}, Rgba8{255, 0, 0, 255}));
}

TEST(Tiff, TilesMayReachPastThePicture) {
  const auto tiled = [](TIFF* tiff) {
    for (const int tag : {TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH}) TIFFSetField(tiff, tag, 16);
  };
  const Picture picture =
      tiff_of({17, 18}, 8, 1, PHOTOMETRIC_MINISBLACK,
              {std::string(256, 1), std::string(256, 2), std::string(256, 3), std::string(256, 4)}, tiled);
  for (std::size_t i = 0; i < picture.size.area(); ++i)
    ASSERT_EQ(picture.pixels.at(i).r, 1 + (i % 17 / 16) + (2 * (i / 17 / 16))) << i;
}

TEST(Tiff, WhatItCannotHoldOrHasLostIsRefused) {
  const auto floats = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP); };
  EXPECT_THAT([&] { tiff_of({1, 1}, 32, 1, PHOTOMETRIC_MINISBLACK, {"abcd"}, floats); },
              refuses_with("floating-point"));
  EXPECT_THAT([&] { tiff_of({9, 9}, 8, 1, PHOTOMETRIC_MINISBLACK, {"short"}); }, refuses_with("truncated"));
  const Picture picture = random_picture({9, 5}, false, false);
  const std::string file = encode_picture(picture, ".tif");
  // Its last four bytes only say that no page follows.
  for (std::size_t length = 0; length + 4 < file.size(); ++length)
    ASSERT_THAT([&] { decode_picture(file.substr(0, length)); }, refuses_with("")) << length;
}

TEST(Gif, TheFirstFrameLiesOnAClearScreen) {
  // A screen of 2×1, and at its right a frame of one pixel, of the palette's first color.
  const std::string start = "GIF89a\2\0\1\0\x80\0\0\1\2\3\4\5\6"s;
  const std::string frame = ",\1\0\0\0\1\0\1\0\0\2\2\x44\1\0"s;
  const Picture still = decode_picture(start + frame + ";");
  EXPECT_THAT(still.pixels, ElementsAre(Rgba8{}, Rgba8{1, 2, 3, 255}));
  EXPECT_TRUE(still.has_alpha);
  EXPECT_FALSE(still.has_more_frames);
  EXPECT_TRUE(decode_picture(start + frame + frame + ";").has_more_frames);
  EXPECT_EQ(decode_picture(start + "!\xF9\4\1\0\0\0\0"s + frame + ";").pixels[1].a, 0);
  for (std::size_t length = 0; length <= frame.size(); ++length)
    EXPECT_THAT([&] { decode_picture(start + frame.substr(0, length)); }, refuses_with("truncated"));
}

TEST(Tga, RunsGoBottomUpAndACutIsSeen) {
  const std::string file = "\0\0\x0a\0\0\0\0\0\0\0\0\0\1\0\3\0\x20\x08\x81\1\2\3\4\0\5\6\7\x08"s;
  EXPECT_THAT(decode_picture(file).pixels, ElementsAre(Rgba8{7, 6, 5, 8}, Rgba8{3, 2, 1, 4}, Rgba8{3, 2, 1, 4}));
  EXPECT_THAT([&] { decode_picture(file.substr(0, file.size() - 1)); }, refuses_with("truncated"));
}

TEST(Bmp, RunsLiteralsAndSkips) {
  constexpr std::size_t kCompressionAt = 30;
  constexpr std::size_t kPixelsAt = 54 + 1024;
  std::string file = encode_picture(random_picture({4, 2}, true, false), ".bmp").substr(0, kPixelsAt);
  file[kCompressionAt] = 1;
  file += "\0\3\1\2\3\0\1\4\0\0\0\2\2\0\2\x09\0\1"s;
  std::vector<int> levels;
  for (const Rgba8 pixel : decode_picture(file).pixels) levels.push_back(pixel.r);
  EXPECT_THAT(levels, ElementsAre(0, 0, 9, 9, 1, 2, 3, 4));
  EXPECT_THAT([&] { decode_picture(file.substr(0, file.size() - 2)); }, refuses_with("truncated"));
}

TEST(Jpeg, InksAreInvertedOnlyUnderAdobesMarker) {
  const auto decoded = [](bool has_marker) {
    jpeg_compress_struct jpeg{};
    jpeg_error_mgr errors{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    unsigned char* bytes = nullptr;
    unsigned long length = 0;
    jpeg_mem_dest(&jpeg, &bytes, &length);
    jpeg.image_width = jpeg.image_height = 1;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.write_Adobe_marker = has_marker ? TRUE : FALSE;
    jpeg_start_compress(&jpeg, TRUE);
    std::array<JSAMPLE, 4> stored{255, 0, 51, 51};
    JSAMPROW row = stored.data();
    jpeg_write_scanlines(&jpeg, &row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, &std::free);
    return decode_picture({reinterpret_cast<const char*>(bytes), length}).pixels[0];
  };
  EXPECT_EQ(decoded(false), (Rgba8{0, 204, 163, 255}));
  EXPECT_EQ(decoded(true), (Rgba8{51, 0, 10, 255}));
}

}  // namespace
}  // namespace kernelscope

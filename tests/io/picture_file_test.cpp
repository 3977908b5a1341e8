#include "app/io/image/picture_file.h"

#include <zlib.h>

#include "app/os/file.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

using std::string_literals::operator""s;

using PictureFile = InEmptyFolder;
using Levels = std::vector<int>;

Levels reds_of(const Picture& picture) {
  Levels reds;
  for (const Rgba8 pixel : picture.pixels) reds.push_back(pixel.r);
  return reds;
}

/// With too few pixels.
std::string png_of_size(std::uint32_t width, std::uint32_t height) {
  std::string file = encode_picture(random_picture({2, 2}, false, false), ".png");
  const auto put = [&](std::size_t at, std::uint64_t word) {
    for (std::size_t i = 0; i < 4; ++i) file[at + i] = static_cast<char>(word >> (24 - (8 * i)));
  };
  put(16, width);
  put(20, height);
  put(29, crc32(0, reinterpret_cast<const Bytef*>(&file[12]), 17));
  return file;
}

auto decoding_picture(const std::string& bytes) {
  return [bytes] { decode_picture(bytes); };
}

void expect_round_trip(const Picture& picture, const std::string& extension) {
  SCOPED_TRACE(extension + " of width " + std::to_string(picture.size.width));
  const Picture read = decode_picture(encode_picture(picture, extension));
  EXPECT_EQ(read.size, picture.size);
  EXPECT_EQ(read.pixels, picture.pixels);
  EXPECT_EQ(read.deep_pixels, picture.deep_pixels);
  EXPECT_EQ(read.is_grey, picture.is_grey);
  EXPECT_EQ(read.has_alpha, picture.has_alpha);
}

TEST_F(PictureFile, LosslessFormatsKeepEveryPixelAtAwkwardSizes) {
  for (const Size size : {Size{1, 1}, Size{1, 7}, Size{6, 1}, Size{31, 17}, Size{64, 3}}) {
    for (const bool is_grey : {false, true}) {
      expect_round_trip(random_picture(size, is_grey, false), is_grey ? ".pgm" : ".ppm");
      for (const char* const extension : {".png", ".bmp", ".tif", ".webp"}) {
        expect_round_trip(random_picture(size, is_grey, false), extension);
        expect_round_trip(random_picture(size, is_grey, true), extension);
      }
      expect_round_trip(random_deep_picture(size, is_grey, false), is_grey ? ".pgm" : ".ppm");
      for (const char* const extension : {".png", ".tif"}) {
        expect_round_trip(random_deep_picture(size, is_grey, false), extension);
        expect_round_trip(random_deep_picture(size, is_grey, true), extension);
      }
    }
  }
}

TEST_F(PictureFile, JpegKeepsGreyAndDropsAlpha) {
  const Picture read = decode_picture(encode_picture(random_picture({33, 9}, true, true), ".jpg"));
  EXPECT_TRUE(read.is_grey);
  EXPECT_FALSE(read.has_alpha);
  EXPECT_FALSE(decode_picture(encode_picture(random_picture({33, 9}, false, false), ".jpg")).is_grey);
}

TEST_F(PictureFile, ContentDecidesTheFormat) {
  const Picture picture = random_picture({5, 4}, false, true);
  write_picture(at("a.PNG"), picture);
  std::filesystem::rename(at("a.PNG"), at("a.jpg"));
  EXPECT_EQ(read_picture(at("a.jpg")).pixels, picture.pixels);
  write_file(at("junk.png"), "junk");
  EXPECT_THAT([&] { read_picture(at("junk.png")); }, refuses_with("junk.png\": is not a PNG"));
  EXPECT_THAT([&] { write_picture(at("a.gif"), picture); }, refuses_with("a.gif\": a picture is written as"));
  EXPECT_EQ(entry_count(), 2);
}

TEST_F(PictureFile, EveryTruncationIsAnError) {
  std::vector<std::string> files{"P2 2 1 255 100 200", "P2 2 1 255 100 20\n", "P3 1 1 999 100 200 300",
                                 "P5 2 1 999 \1\2\1\2"};
  for (const char* const extension : {".png", ".jpg", ".bmp", ".ppm", ".pgm", ".webp"}) {
    files.push_back(encode_picture(random_picture({9, 5}, false, false), extension));
  }
  for (const std::string& file : files) {
    EXPECT_NO_THROW(decode_picture(file));
    for (std::size_t length = 0; length < file.size(); ++length) {
      ASSERT_THAT(decoding_picture(file.substr(0, length)), refuses_with(""))
          << file.substr(0, 2) << " cut at " << length;
    }
  }
}

TEST_F(PictureFile, NoChangedByteOfAPngGivesOtherPixels) {
  const Picture picture = random_picture({9, 5}, false, false);
  const std::string file = encode_picture(picture, ".png");
  for (std::size_t i = 0; i < file.size() - 4; ++i) {
    std::string damaged = file;
    damaged[i] ^= 1;
    ASSERT_THAT(decoding_picture(damaged), refuses_with("")) << "byte " << i;
  }
}

TEST_F(PictureFile, AFormatWithLessLaysAlphaOverWhiteAndRoundsToNearest) {
  Picture deep{.size = {3, 1},
               .has_alpha = true,
               .is_deep = true,
               .deep_pixels = {{0, 0, 0, 0}, {0, 0, 0, 16384}, {128, 129, 65407, 65535}}};
  round_deep_pixels(deep);
  EXPECT_THAT(decode_picture(encode_picture(deep, ".ppm")).deep_pixels,
              testing::ElementsAre(Rgba16{65535, 65535, 65535, 65535}, Rgba16{49151, 49151, 49151, 65535},
                                   deep.deep_pixels[2]));
  EXPECT_EQ(decode_picture(encode_picture(deep, ".webp")).pixels[2], (Rgba8{0, 1, 255, 255}));
  const Picture clear{{8, 8}, std::vector(64, Rgba8{0, 0, 0, 55}), true, true};
  EXPECT_THAT(reds_of(decode_picture(encode_picture(clear, ".jpg"))), testing::Each(200));
}

TEST_F(PictureFile, RefusesAHugePictureFromItsHeader) {
  const Picture small = random_picture({2, 2}, false, false);
  std::string jpeg = encode_picture(small, ".jpg");
  for (const std::string& file :
       {"P5 32769 1 255 "s, "P6 20001 20000 255 "s, png_of_size(32769, 1),
        encode_picture(small, ".bmp").replace(20, 1, "\1"), jpeg.replace(jpeg.find("\xFF\xC0") + 5, 1, "\xFF")}) {
    EXPECT_THAT(decoding_picture(file), refuses_with("past the limit of 32768 pixels a side and 400 megapixels"));
  }
  EXPECT_THAT(decoding_picture("P6 20000 20000 255 "), refuses_with("truncated"));
  EXPECT_THAT(decoding_picture(png_of_size(20000, 20000)), refuses_with("truncated"));
  EXPECT_THAT(decoding_picture("P5 0 1 255 "), refuses_with("no pixels"));
}

TEST_F(PictureFile, NetpbmTakesCommentsAndAnyMaximum) {
  EXPECT_EQ(reds_of(decode_picture("P2\r\n# a\r\n3 # b\r\n1\r\n4\r\n0 1#c\n4\r\n")), (Levels{0, 64, 255}));
  EXPECT_EQ(reds_of(decode_picture("P5 2 1 1023\n\x01\x00\x03\xFF"s)), (Levels{64, 255}));
  EXPECT_EQ(reds_of(decode_picture("P5 3 1 255\n\n# ")), (Levels{'\n', '#', ' '}));
  EXPECT_EQ(reds_of(decode_picture("P5\r\n2 1\r\n255\r\nab")), (Levels{'a', 'b'}));
  EXPECT_THAT(decoding_picture("P5\r\n2 1\r\n255\r\n\r\nb"), refuses_with("line endings"));
  EXPECT_THAT(decoding_picture("P2 1 1 4 5\n"), refuses_with("5 exceeds the maximum of 4"));
  EXPECT_THAT(decoding_picture("P2 1 1 0 0\n"), refuses_with("1 to 65535"));
  EXPECT_THAT(decoding_picture("P2 1 1 9 -1\n"), refuses_with("found \"-1\""));
}

TEST_F(PictureFile, TurnsAJpegUprightFromEveryOrientation) {
  // Each letter is a flat block, which JPEG keeps exactly.
  constexpr int kBlock = 8;
  const std::vector<std::string> upright{"abcdef", "cbafed", "fedcba", "defabc",
                                         "adbecf", "daebfc", "fcebda", "cfbead"};
  Picture stored{{3 * kBlock, 2 * kBlock}, {}, true, false};
  for (int y = 0; y < stored.size.height; ++y) {
    for (int x = 0; x < stored.size.width; ++x) {
      const auto level = static_cast<std::uint8_t>('a' + (y / kBlock * 3) + (x / kBlock));
      stored.pixels.push_back({level, level, level, 255});
    }
  }
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const std::string segment =
        "\xFF\xE1\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0"s + orientation + "\0\0\0\0\0\0"s;
    const Picture read = decode_picture(encode_picture(stored, ".jpg").insert(2, segment));
    std::string blocks;
    for (int y = 0; y < read.size.height; y += kBlock) {
      for (int x = 0; x < read.size.width; x += kBlock) {
        blocks += static_cast<char>(read.pixels[(y * read.size.width) + x].r);
      }
    }
    EXPECT_EQ(blocks, upright[orientation - 1]);
    EXPECT_EQ(read.size.width, (orientation < 5 ? 3 : 2) * kBlock);
  }
}

}  // namespace
}  // namespace kernelscope

// Files that other programs wrote. Most are checked against the same picture stored another way.
#include <stb/stb_image.h>

#include <algorithm>
#include <memory>

#include "app/io/data_file.h"
#include "app/io/difference.h"
#include "app/io/image/picture_file.h"
#include "app/os/file.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

fs::path images() { return fs::path(KERNELSCOPE_TEST_DATA) / "images"; }

class PublicFiles : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(images())) GTEST_SKIP() << "the public test files are not in " << images();
  }
};

Difference between(const fs::path& first, const fs::path& second) {
  return measure_difference(read_picture(images() / first), read_picture(images() / second), 0);
}

TEST_F(PublicFiles, EveryPictureLoadsWholeAndIsRefusedWhenCut) {
  int count = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(images())) {
    const fs::path& path = entry.path();
    if (fs::is_directory(path) || path.extension() == ".txt") continue;
    SCOPED_TRACE(path);
    ++count;
    const Picture picture = read_picture(path);
    EXPECT_EQ(picture.pixels.size(), picture.size.area());
    const std::string bytes = read_file(path, kGibibyte);
    EXPECT_THAT([&] { decode_picture(bytes.substr(0, bytes.size() * 3 / 4)); }, refuses_with("truncated"));
  }
  EXPECT_GT(count, 200);
}

TEST_F(PublicFiles, BmpLayoutsAgree) {
  for (const std::string name : {"pal8-0", "pal8rle", "pal8os2", "pal8topdown", "pal8v4", "pal8v5"}) {
    EXPECT_EQ(between("bmpsuite/" + name + ".bmp", "bmpsuite/pal8.bmp").largest, 0) << name;
  }
  for (const std::string name : {"rgb24pal", "rgb32", "rgb32bf"}) {
    EXPECT_EQ(between("bmpsuite/" + name + ".bmp", "bmpsuite/rgb24.bmp").largest, 0) << name;
  }
  for (const std::string name : {"rgb16", "rgb16-565", "rgb16-565pal"}) {
    EXPECT_LE(between("bmpsuite/" + name + ".bmp", "bmpsuite/rgb24.bmp").largest, 5) << name;
  }
  EXPECT_EQ(between("bmpsuite/pal4rle.bmp", "bmpsuite/pal4.bmp").largest, 0);
  EXPECT_EQ(between("bmpsuite/pal1.bmp", "bmpsuite/pal1wb.bmp").largest, 0);
}

TEST_F(PublicFiles, NetpbmKindsAgree) {
  EXPECT_EQ(between("pnm/hopper_8bit.ppm", "pnm/hopper_8bit_plain.ppm").largest, 0);
  EXPECT_EQ(between("pnm/hopper_8bit.pgm", "pnm/hopper_8bit_plain.pgm").largest, 0);
  EXPECT_EQ(between("pnm/hopper_16bit.pgm", "pnm/hopper_16bit_plain.pgm").largest, 0);
  EXPECT_LE(between("pnm/flower_small.g.depth10.pgm", "pnm/flower_small.g.depth8.pgm").largest, 1);
}

TEST_F(PublicFiles, PngKindsSetGreyAndAlpha) {
  for (const std::string kind : {"0g01", "0g16", "2c08", "3p04", "4a08", "6a16"}) {
    const Picture picture = read_picture(images() / ("pngsuite/basn" + kind + ".png"));
    EXPECT_EQ(picture.is_grey, kind[0] == '0' || kind[0] == '4') << kind;
    EXPECT_EQ(picture.has_alpha, kind[1] == 'a') << kind;
    EXPECT_EQ(between("pngsuite/basn" + kind + ".png", "pngsuite/basi" + kind + ".png").largest, 0) << kind;
  }
  EXPECT_EQ(read_picture(images() / "pngsuite/tbrn2c08.png").pixels.front().a, 0);
}

TEST_F(PublicFiles, EveryPngAgreesWithStb) {
  for (const fs::path& path : fs::directory_iterator(images() / "pngsuite")) {
    if (path.extension() != ".png" || path.stem().string().starts_with("exif")) continue;
    Size size;
    const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> samples(
        stbi_load_16(path.c_str(), &size.width, &size.height, nullptr, 4), &stbi_image_free);
    const std::span wanted(reinterpret_cast<const Rgba16*>(samples.get()), size.area());
    const Picture picture = read_picture(path);
    EXPECT_TRUE(picture.is_deep ? std::ranges::equal(picture.deep_pixels, wanted)
                                : std::ranges::equal(picture.pixels, wanted, {}, {},
                                                     [](Rgba16 pixel) { return rounded_to_8_bits(pixel); }))
        << path;
  }
}

TEST_F(PublicFiles, JpegsComeOutUprightAndInRgb) {
  // Each portrait shows its own number, so they are close but not equal.
  for (const std::string number : {"3", "6", "7"}) {
    EXPECT_LT(between("exif/Portrait_" + number + ".jpg", "exif/Portrait_1.jpg").relative_l2, 0.1) << number;
  }
  EXPECT_LT(between("jpeg/pil_sample_cmyk.jpg", "jpeg/pil_sample_rgb.jpg").relative_l2, 0.25);
}

TEST_F(PublicFiles, RadiancePictureAgreesWithStb) {
  const fs::path path = fs::path(KERNELSCOPE_TEST_DATA) / "meshes/venice_sunset_1k.hdr";
  const Array array = std::get<Array>(read_data(path));
  ASSERT_THAT(array.shape, testing::ElementsAre(512, 1024, 3));
  Size size;
  const std::unique_ptr<float, decltype(&stbi_image_free)> values(
      stbi_loadf(path.c_str(), &size.width, &size.height, nullptr, 3), &stbi_image_free);
  ASSERT_EQ(size.area() * 3, array.values.size());
  EXPECT_TRUE(std::equal(array.values.begin(), array.values.end(), values.get()));
}

}  // namespace
}  // namespace kernelscope

#include "app/serve/frame_encoder.h"

#include <gtest/gtest.h>

#include "app/io/image/picture_file.h"
#include "kernels/runtime/random.h"

namespace kernelscope::serve {
namespace {

using namespace std::chrono_literals;

Picture noise_of(std::uint64_t seed, Size size = {101, 67}) {
  Random random(seed);
  const auto level = [&] { return static_cast<std::uint8_t>(random.below(256)); };
  Picture picture{.size = size, .pixels = std::vector<Rgba8>(size.area())};
  for (Rgba8& pixel : picture.pixels) pixel = {level(), level(), level(), 255};
  return picture;
}

/// Draws each patch over the last, as the page does.
struct PageModel {
  FrameEncoder encoder;
  Clock::time_point now;
  std::vector<Rgba8> shown;

  std::optional<Patch> show(const Picture& frame) {
    std::optional<Patch> patch = encoder.encode(std::make_shared<Picture>(frame), now += 100ms);
    if (!patch) return patch;
    shown.resize(patch->frame.area());
    for (const Strip& strip : patch->strips) {
      const Picture drawn = decode_picture(strip.file);
      for (std::size_t i = 0; i < drawn.pixels.size(); ++i) {
        if (drawn.pixels[i].a != 0) shown.at(Size{patch->frame.width, strip.first_row}.area() + i) = drawn.pixels[i];
      }
    }
    return patch;
  }
};

TEST(FrameEncoder, APictureThatRestsBecomesExactAlthoughAFewPixelsKeepChanging) {
  PageModel page;
  page.show(noise_of(1));
  Picture frame = noise_of(2);
  EXPECT_FALSE(page.show(frame).value_or(Patch{.is_lossless = true}).is_lossless);
  EXPECT_NE(page.shown, frame.pixels);
  for (std::size_t turn = 0; turn < 12; ++turn) {
    frame.pixels.at(500 * turn).g ^= 0x55U;
    EXPECT_TRUE(page.show(frame).value_or(Patch()).is_lossless);
  }
  EXPECT_EQ(page.shown, frame.pixels);
  EXPECT_FALSE(page.show(frame).has_value());
}

TEST(FrameEncoder, TheStripsOfAMovingFrameShowEveryRowInItsPlace) {
  for (const int height : {1, 16, 17, 128, 129, 255}) {
    Picture frame{.size = {9, height}};
    for (int y = 0; y < height; ++y) {
      const auto level = static_cast<std::uint8_t>(255 - y);
      frame.pixels.insert(frame.pixels.end(), frame.size.width, {level, level, level, 255});
    }
    PageModel page;
    page.show(frame);
    // JPEG keeps so smooth a ramp almost exactly, and a misplaced strip would be 16 levels off.
    for (std::size_t i = 0; i < frame.pixels.size(); ++i)
      ASSERT_NEAR(page.shown.at(i).g, frame.pixels[i].g, 4) << height;
  }
}

TEST(FrameEncoder, StartsAgainAtANewSize) {
  PageModel page;
  for (const Size size : {Size{101, 67}, Size{67, 101}, Size{1, 1}}) {
    const Picture frame = noise_of(1, size);
    for (int turn = 0; turn < 12; ++turn) page.show(frame);
    EXPECT_EQ(page.shown, frame.pixels);
  }
}

TEST(FrameEncoder, ASlowLinkGetsSmallerFramesUntilItIsQuickAgain) {
  PageModel page;
  std::uint64_t seed = 0;
  const auto bytes_after = [&](Clock::duration delay) {
    for (int turn = 0; turn < 100; ++turn) page.encoder.note_delay(delay);
    const Patch patch = page.show(noise_of(++seed, {400, 67})).value_or(Patch());
    std::size_t bytes = 0;
    for (const Strip& strip : patch.strips) bytes += strip.file.size();
    return bytes;
  };
  const std::size_t quick = bytes_after(10ms);
  EXPECT_LT(bytes_after(300ms), quick / 2);
  EXPECT_GT(bytes_after(10ms), quick * 9 / 10);
}

}  // namespace
}  // namespace kernelscope::serve

// For tests that read and write files.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <random>
#include <stdexcept>
#include <string>

#include "app/io/data.h"
#include "app/os/scratch.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {

/// Gives each test an empty folder.
class InEmptyFolder : public testing::Test {
 protected:
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
  [[nodiscard]] std::filesystem::path at(const std::string& name) const { return folder() / name; }
  [[nodiscard]] std::ptrdiff_t entry_count() const {
    return std::distance(std::filesystem::directory_iterator(folder()), {});
  }

 private:
  ScratchFolder folder_;
};

/// Matches a callable that throws an InputError of one line that holds `text`.
inline auto refuses_with(const std::string& text) {
  return testing::ThrowsMessage<InputError>(
      testing::AllOf(testing::HasSubstr(text), testing::Not(testing::HasSubstr("\n"))));
}

inline Picture random_picture(Size size, bool is_grey, bool has_alpha) {
  std::mt19937 random(size.area());
  const auto level = [&random] { return static_cast<std::uint8_t>(random()); };
  Picture picture{size, std::vector<Rgba8>(size.area()), is_grey, has_alpha};
  for (Rgba8& pixel : picture.pixels) {
    pixel = {level(), level(), level(), level()};
    if (is_grey) pixel.g = pixel.b = pixel.r;
    if (!has_alpha) pixel.a = 255;
  }
  return picture;
}

/// Of 16 bits.
inline Picture random_deep_picture(Size size, bool is_grey, bool has_alpha) {
  Picture picture = random_picture(size, is_grey, has_alpha);
  picture.is_deep = true;
  for (const Rgba8 pixel : picture.pixels) {
    // Within half an 8-bit level, so that `pixels` are these rounded.
    const auto deep = [](int level) {
      return static_cast<std::uint16_t>((257 * level) + (level < 255 ? level % 127 : 0));
    };
    picture.deep_pixels.push_back({deep(pixel.r), deep(pixel.g), deep(pixel.b), deep(pixel.a)});
  }
  return picture;
}

}  // namespace kernelscope

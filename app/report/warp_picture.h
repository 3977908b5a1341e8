// One warp's load or store as a picture: its 32 lanes in a row, and below them the sectors or banks that they touch.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "emulator/analysis/results.h"

namespace kernelscope {

/// Shapes for the window and the report to draw. An x is a share of the picture's width, and a y is in pixels.
struct WarpPicture {
  enum class Ink : std::uint8_t {
    kIdle,    // a lane that takes no part, or a bank
    kUsed,    // a lane that takes part, or bytes that it wants
    kWasted,  // a sector, where no lane's bytes cover it
    kQueued,  // a word that has to wait for its bank
  };
  struct Box {
    Ink ink;
    float left, top, right, bottom;
  };
  /// From a lane to its address.
  struct Connector {
    float from_x, from_y, to_x, to_y;
  };
  struct Label {
    float x, top;
    float pivot;  // the part of the text, from 0 to 1, that lies at x
    std::string text;
  };

  static constexpr float kHeight = 122;

  std::string title;
  std::string caption;  // such as "32 sectors where 4 would do"
  bool is_wasteful = false;
  std::vector<Box> boxes{};  // from back to front
  std::vector<Connector> threads{};
  std::vector<Label> labels{};
};

/// Such as "Global load".
std::string title_of(const emulator::WarpAccess& access);
/// The index of the one that is furthest from its ideal. It is 0 if there are none.
std::size_t most_wasteful(std::span<const emulator::WarpAccess> accesses);
WarpPicture picture_of(const emulator::WarpAccess& access);

}  // namespace kernelscope

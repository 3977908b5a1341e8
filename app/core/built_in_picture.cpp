#include "app/core/built_in_picture.h"

#include "kernels/picture/landscape.h"

namespace kernelscope {

Picture built_in_picture(Size size) {
  constexpr Position kLargeBalloon{790, 110};
  const Position corner = size.width < kLandscapeSize.width ? kLargeBalloon : Position{};
  Picture picture{size, std::vector<Rgba8>(size.area())};
  for (int y = 0; y < size.height; ++y) {
    const Rgba8* from = &landscape()[Size{kLandscapeSize.width, (corner.y + y) % kLandscapeSize.height}.area()];
    Rgba8* to = &picture.pixels[Size{size.width, y}.area()];
    for (int x = 0; x < size.width; ++x) to[x] = from[(corner.x + x) % kLandscapeSize.width];
  }
  return picture;
}

}  // namespace kernelscope

// Rotates or mirrors a photo according to its EXIF orientation.
#pragma once

#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

/// From 1 to 8. `exif` is the block as files hold it, with or without "Exif" in front. With no orientation it gives 1.
int orientation_in(std::string_view exif);

/// An orientation out of range changes nothing.
void turn_upright(Picture& picture, int orientation);

}  // namespace kernelscope

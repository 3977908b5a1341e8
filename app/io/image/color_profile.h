// ICC profiles, through Little CMS.
#pragma once

#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

enum class ProfileKind : std::uint8_t { kNone, kGrey, kRgb, kCmyk };

/// kNone for an empty or damaged profile, and for any other color space.
ProfileKind kind_of_profile(std::string_view profile);

/// Converts the pixels by the picture's profile, and drops that.
void convert_to_srgb(Picture& picture);

/// For a decoder that has put amounts of cyan, magenta, yellow and black ink into r, g, b and a. With no profile, red
/// is (1 - cyan) (1 - black), and so on.
void convert_from_cmyk(Picture& picture);

}  // namespace kernelscope

#include "app/io/image/color_profile.h"

#include <lcms2.h>

#include <memory>

#include "app/io/image/samples.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

Profile open_profile(std::string_view bytes) {
  return {cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())), &cmsCloseProfile};
}

/// `layout` is what a pixel's four samples mean. The fourth is left as it is.
void transform(Picture& picture, cmsUInt32Number layout) {
  const cmsUInt32Number width = BYTES_SH(picture.is_deep ? 2 : 1);
  // Without the cache, threads can share it. The optimised tables are too coarse for 16 bits.
  const cmsUInt32Number flags = cmsFLAGS_NOCACHE | (picture.is_deep ? cmsFLAGS_NOOPTIMIZE : 0);
  const Profile srgb(cmsCreate_sRGBProfile(), &cmsCloseProfile);
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> to_srgb(
      cmsCreateTransform(open_profile(picture.profile).get(), layout | width, srgb.get(),
                         COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | EXTRA_SH(1) | width, INTENT_PERCEPTUAL, flags),
      &cmsDeleteTransform);
  if (!to_srgb) throw InputError("its color profile is damaged, so it cannot be converted to sRGB");
  with_pixels(picture, [&](auto& pixels, int /*white*/) {
#pragma omp parallel for
    for (int y = 0; y < picture.size.height; ++y) {
      auto* row = &pixels[Size{picture.size.width, y}.area()];
      cmsDoTransform(to_srgb.get(), row, row, picture.size.width);
    }
  });
}

}  // namespace

ProfileKind kind_of_profile(std::string_view profile) {
  const Profile opened = profile.empty() ? Profile(nullptr, &cmsCloseProfile) : open_profile(profile);
  if (!opened) return ProfileKind::kNone;
  switch (cmsGetColorSpace(opened.get())) {
    case cmsSigGrayData: return ProfileKind::kGrey;
    case cmsSigRgbData: return ProfileKind::kRgb;
    case cmsSigCmykData: return ProfileKind::kCmyk;
    default: return ProfileKind::kNone;
  }
}

void convert_to_srgb(Picture& picture) {
  const bool is_for_grey = kind_of_profile(picture.profile) == ProfileKind::kGrey;
  transform(picture, is_for_grey ? COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3)
                                 : COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | EXTRA_SH(1));
  picture.profile.clear();
  // Rounding may have made a grey pixel's three channels differ.
  with_pixels(picture, [&](auto& pixels, int /*white*/) {
    if (!picture.is_grey) return;
    for (auto& pixel : pixels) pixel.r = pixel.g = pixel.b = grey_of(pixel);
  });
  round_deep_pixels(picture);
}

void convert_from_cmyk(Picture& picture) {
  const bool has_profile = kind_of_profile(picture.profile) == ProfileKind::kCmyk;
  if (has_profile) transform(picture, COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4));
  picture.profile.clear();
  with_pixels(picture, [&]<typename Pixel>(std::vector<Pixel>& pixels, std::uint32_t white) {
    using Level = decltype(Pixel::r);
    for (Pixel& pixel : pixels) {
      const auto light = [&](Level ink) {
        return has_profile ? ink : static_cast<Level>((((white - ink) * (white - pixel.a)) + (white / 2)) / white);
      };
      pixel = {light(pixel.r), light(pixel.g), light(pixel.b), static_cast<Level>(white)};
    }
  });
}

}  // namespace kernelscope

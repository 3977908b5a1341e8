// WebP, through libwebp.
#include <fmt/format.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <memory>

#include "app/io/image/codecs.h"
#include "app/io/image/exif.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

constexpr const char* kUnreadable = "the WebP is truncated or damaged";

WebPData data_of(std::string_view bytes) { return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}; }
std::string string_of(const WebPData& data) { return {reinterpret_cast<const char*>(data.bytes), data.size}; }

std::string chunk_called(const char* name, const WebPDemuxer* file) {
  WebPChunkIterator chunk{};
  return WebPDemuxGetChunk(file, name, 1, &chunk) != 0 ? string_of(chunk.chunk) : "";
}

std::string with_profile(const WebPData& image, std::string_view profile) {
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> file(WebPMuxCreate(&image, 0), &WebPMuxDelete);
  const WebPData chunk = data_of(profile);
  WebPData whole{};
  const std::unique_ptr<WebPData, decltype(&WebPDataClear)> owner(&whole, &WebPDataClear);
  if (WebPMuxSetChunk(file.get(), "ICCP", &chunk, 0) != WEBP_MUX_OK ||
      WebPMuxAssemble(file.get(), &whole) != WEBP_MUX_OK)
    throw std::runtime_error("cannot add the color profile to the WebP");
  return string_of(whole);
}

}  // namespace

Picture decode_webp(std::string_view bytes, Extent extent) {
  const WebPData data = data_of(bytes);
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK)
    throw InputError(bytes.find("WEBP") == 8 ? kUnreadable : "is a RIFF file, but not a WebP picture");
  Picture picture{.size = checked_size(features.width, features.height), .has_alpha = features.has_alpha != 0};
  if (extent == Extent::kHeader) return picture;

  reserve_pixels(picture);
  // This decoder takes a still picture as an animation of one frame.
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(WebPAnimDecoderNew(&data, nullptr),
                                                                                   &WebPAnimDecoderDelete);
  std::uint8_t* canvas = nullptr;
  int time = 0;
  if (!decoder || WebPAnimDecoderGetNext(decoder.get(), &canvas, &time) == 0) throw InputError(kUnreadable);
  const auto* pixels = reinterpret_cast<const Rgba8*>(canvas);
  picture.pixels.assign(pixels, pixels + picture.size.area());
  picture.has_more_frames = WebPAnimDecoderHasMoreFrames(decoder.get()) != 0;
  picture.has_alpha = true;  // a first frame may leave some of the canvas clear
  picture.has_alpha = has_transparency(picture);
  picture.is_grey = looks_grey(picture);

  const WebPDemuxer* file = WebPAnimDecoderGetDemuxer(decoder.get());
  picture.profile = chunk_called("ICCP", file);
  const std::string exif = chunk_called("EXIF", file);
  picture.has_metadata = !exif.empty() || !chunk_called("XMP ", file).empty();
  if (!exif.empty()) turn_upright(picture, orientation_in(exif));
  return picture;
}

std::string encode_webp(const Picture& picture) {
  const auto [width, height] = picture.size;
  if (std::max(width, height) > WEBP_MAX_DIMENSION)
    throw InputError(fmt::format("WebP has a limit of {} pixels a side; write .png or .tif", WEBP_MAX_DIMENSION));
  WebPConfig config{};
  WebPPicture source{};
  WebPMemoryWriter writer{};
  if (WebPConfigInit(&config) == 0 || WebPConfigLosslessPreset(&config, 0) == 0 || WebPPictureInit(&source) == 0)
    throw std::runtime_error("libwebp is not the version that kernelscope was built with");
  const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> source_owner(&source, &WebPPictureFree);
  const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> writer_owner(&writer,
                                                                                         &WebPMemoryWriterClear);
  config.exact = 1;  // or it would change the color of transparent pixels
  source.use_argb = 1;
  source.width = width;
  source.height = height;
  source.writer = WebPMemoryWrite;
  source.custom_ptr = &writer;
  const auto import = picture.has_alpha ? WebPPictureImportRGBA : WebPPictureImportRGBX;
  if (import(&source, reinterpret_cast<const std::uint8_t*>(picture.pixels.data()), 4 * width) == 0 ||
      WebPEncode(&config, &source) == 0)
    throw std::runtime_error(fmt::format("cannot encode the WebP: error {}", static_cast<int>(source.error_code)));
  const WebPData image{writer.mem, writer.size};
  return picture.profile.empty() ? string_of(image) : with_profile(image, picture.profile);
}

}  // namespace kernelscope

// A GIF's first frame, through giflib.
#include <fmt/format.h>
#include <gif_lib.h>

#include <array>
#include <memory>

#include "app/io/image/codecs.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

class GifReader {
 public:
  explicit GifReader(std::string_view bytes) : rest_(bytes) {
    int error = 0;
    gif_.reset(DGifOpen(&rest_, read, &error));
    if (!gif_) fail(error);
  }

  /// Reads up to the next frame's pixels. Returns false if there is no frame.
  bool next_frame() {
    for (;;) {
      GifRecordType record = UNDEFINED_RECORD_TYPE;
      check(DGifGetRecordType(gif_.get(), &record));
      if (record == TERMINATE_RECORD_TYPE) return false;
      if (record == IMAGE_DESC_RECORD_TYPE) break;
      int code = 0;
      GifByteType* block = nullptr;
      check(DGifGetExtension(gif_.get(), &code, &block));
      if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) DGifExtensionToGCB(block[0], block + 1, &control_);
      while (block != nullptr) check(DGifGetExtensionNext(gif_.get(), &block));
    }
    check(DGifGetImageDesc(gif_.get()));
    return true;
  }

  /// The frame may reach past the screen that the header states.
  [[nodiscard]] Size size() const {
    const GifImageDesc& frame = gif_->Image;
    return checked_size(std::max(gif_->SWidth, frame.Left + frame.Width),
                        std::max(gif_->SHeight, frame.Top + frame.Height));
  }

  void paint_frame(Picture& picture) {
    const GifImageDesc& frame = gif_->Image;
    const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : gif_->SColorMap;
    if (palette == nullptr) fail(D_GIF_ERR_NO_COLOR_MAP);
    std::array<Rgba8, 256> colors{};
    colors.fill({0, 0, 0, kOpaque});
    for (int i = 0; i < palette->ColorCount; ++i)
      colors.at(i) = {palette->Colors[i].Red, palette->Colors[i].Green, palette->Colors[i].Blue, kOpaque};
    if (control_.TransparentColor != NO_TRANSPARENT_COLOR) colors.at(control_.TransparentColor).a = 0;

    using Pass = std::pair<int, int>;  // the first row, and the step to the next
    const std::vector<Pass> passes =
        frame.Interlace ? std::vector<Pass>{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : std::vector<Pass>{{0, 1}};
    std::vector<GifPixelType> row(frame.Width);
    for (const auto& [first, step] : passes) {
      for (int y = first; y < frame.Height; y += step) {
        check(DGifGetLine(gif_.get(), row.data(), frame.Width));
        const std::size_t start = Size{picture.size.width, frame.Top + y}.area();
        picture.pixels.resize(std::max(picture.pixels.size(), start + picture.size.width));
        for (int x = 0; x < frame.Width; ++x) picture.pixels[start + frame.Left + x] = colors.at(row[x]);
      }
    }
    picture.pixels.resize(picture.size.area());
  }

 private:
  struct Close {
    void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
  };

  static int read(GifFileType* gif, GifByteType* to, int count) {
    auto& rest = *static_cast<std::string_view*>(gif->UserData);
    const std::size_t copied = rest.copy(reinterpret_cast<char*>(to), count);
    rest.remove_prefix(copied);
    return static_cast<int>(copied);
  }
  [[noreturn]] static void fail(int error) {
    const char* reason = GifErrorString(error);
    throw InputError(
        fmt::format("the GIF is truncated or damaged ({})", reason != nullptr ? reason : "no reason given"));
  }
  void check(int status) const {
    if (status != GIF_OK) fail(gif_->Error);
  }

  std::string_view rest_;
  std::unique_ptr<GifFileType, Close> gif_;
  GraphicsControlBlock control_{.TransparentColor = NO_TRANSPARENT_COLOR};
};

}  // namespace

Picture decode_gif(std::string_view bytes, Extent extent) {
  GifReader reader(bytes);
  if (!reader.next_frame()) throw InputError("the GIF has no picture");
  Picture picture{.size = reader.size(), .has_alpha = true};
  if (extent == Extent::kHeader) return picture;
  reserve_pixels(picture);
  reader.paint_frame(picture);
  picture.has_more_frames = reader.next_frame();
  picture.has_alpha = has_transparency(picture);
  picture.is_grey = looks_grey(picture);
  return picture;
}

}  // namespace kernelscope

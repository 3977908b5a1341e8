#include "app/io/recorder.h"

#include <fmt/core.h>

#include "app/io/file.h"
#include "app/io/picture_file.h"
#include "app/io/subprocess.h"
#include "app/io/text.h"

namespace kernelscope {
namespace {

class Video final : public Recorder {
 public:
  Video(std::filesystem::path path, Size size)
      : path_(std::move(path)), is_even_(size.width % 2 == 0 && size.height % 2 == 0), ffmpeg_(command(size)) {}

  void add(const Picture& frame) override {
    if (!ffmpeg_.feed(std::as_bytes(std::span(frame.pixels)))) fail();
  }

  std::optional<std::string> finish() override {
    if (ffmpeg_.wait() != 0) fail();
    const std::string video = ffmpeg_.out();
    if (video.empty()) fail();
    write_file(path_, video);
    if (is_even_) return std::nullopt;
    return "a video with an odd side needs 4:4:4 colour, which some players lack; even sides play everywhere";
  }

 private:
  /// ffmpeg never sees the user's path. It writes to a nameless file, so a run that is cut short leaves nothing.
  [[nodiscard]] Words command(Size size) const {
    // clang-format off
    return {"ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba", "-framerate", "60",
            "-video_size", fmt::format("{}x{}", size.width, size.height), "-i", "pipe:0",
            "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-color_primaries", "bt709",
            "-color_trc", "iec61966-2-1", "-pix_fmt", is_even_ ? "yuv420p" : "yuv444p",
            "-c:v", "libx264", "-preset", "veryfast", "-crf", "18",
            "-movflags", "+faststart", "-f", "mp4", "-y", "/proc/self/fd/1"};
    // clang-format on
  }

  [[noreturn]] void fail() {
    const int status = ffmpeg_.wait();
    const std::string log = ffmpeg_.err();
    std::string_view rest = log;
    throw std::runtime_error(about_file(path_, fmt::format("not written: ffmpeg ended early, with status {}{}{}",
                                                           status, log.empty() ? "" : ": ", take_until(rest, "\n"))));
  }

  std::filesystem::path path_;
  bool is_even_;
  Subprocess ffmpeg_;
};

class Stills final : public Recorder {
 public:
  explicit Stills(std::filesystem::path folder) : folder_(std::move(folder)) { require_folder(folder_); }

  void add(const Picture& frame) override {
    write_picture(next_path(), frame);
    ++count_;
  }

  std::optional<std::string> finish() override {
    if (!std::filesystem::exists(next_path())) return std::nullopt;
    return about_file(next_path(), "this and any later frames are from an earlier recording");
  }

 private:
  [[nodiscard]] std::filesystem::path next_path() const { return folder_ / fmt::format("frame-{:05}.png", count_); }

  std::filesystem::path folder_;
  int count_ = 0;
};

}  // namespace

std::unique_ptr<Recorder> start_recording(const std::filesystem::path& path, Size size) {
  const std::string extension = extension_of(path);
  if (extension == ".mp4") {
    require_writable(path);
    try {
      return std::make_unique<Video>(path, size);
    } catch (const Unavailable& error) {
      throw Unavailable(fmt::format("{}; install it, or --record into a folder of PNGs", error.what()));
    }
  }
  std::error_code ignored;
  if (!extension.empty() && !std::filesystem::is_directory(path, ignored)) {
    throw InputError(about_file(path, "a recording is an .mp4, or a folder; end a folder's name with /"));
  }
  return std::make_unique<Stills>(path);
}

}  // namespace kernelscope

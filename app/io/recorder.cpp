#include "app/io/recorder.h"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <mutex>

#include "app/io/image/picture_file.h"
#include "app/os/file.h"
#include "app/os/signals.h"
#include "app/os/subprocess.h"
#include "app/os/text.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

class Video final : public Recorder {
 public:
  /// If `path` is empty or taken, the video is numbered after `stem`.
  Video(fs::path path, fs::path stem, Size size) try
      : path_(std::move(path)),
        stem_(std::move(stem)),
        ffmpeg_(command(size), Subprocess::Output::kKept, Subprocess::Group::kItsOwn) {
  } catch (const Unavailable& error) {
    throw Unavailable(fmt::format("{}; install it, or --record into a folder of PNGs", error.what()));
  }

  void add(const Picture& frame) override {
    wait_if_stopping();
    const std::scoped_lock lock(lock_);
    if (!ffmpeg_.feed(std::as_bytes(std::span(frame.pixels)))) fail();
    has_frames_ = true;
  }

  fs::path finish() override {
    const std::scoped_lock lock(lock_);
    if (ffmpeg_.wait() != 0) fail();
    return store();
  }

 private:
  fs::path store() {
    const std::string video = ffmpeg_.out();
    if (video.empty()) fail();
    has_frames_ = false;
    return !path_.empty() && create_file(path_, video) ? path_ : create_numbered_file(stem_, ".mp4", video);
  }

  void keep_frames_so_far() {
    constexpr int kStoppedInGoodOrder = 255;  // a job scheduler signals ffmpeg too
    const std::unique_lock lock(lock_, std::chrono::seconds(10));
    if (!lock || !has_frames_) return;
    try {
      if (const int status = ffmpeg_.wait(); status != 0 && status != kStoppedInGoodOrder) fail();
      std::fputs(fmt::format("kernelscope: {}\n", about_file(store(), "holds the recording so far")).c_str(), stderr);
    } catch (const std::exception& error) {
      std::fputs(fmt::format("kernelscope: {}\n", error.what()).c_str(), stderr);
    }
  }

  /// ffmpeg never sees the user's path. It writes to a nameless file, so a failure leaves nothing.
  static Words command(Size size) {
    const bool is_even = size.width % 2 == 0 && size.height % 2 == 0;
    // clang-format off
    return {"ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba", "-framerate", "60",
            "-video_size", fmt::format("{}x{}", size.width, size.height), "-i", "pipe:0",
            "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-color_primaries", "bt709",
            "-color_trc", "iec61966-2-1", "-pix_fmt", is_even ? "yuv420p" : "yuv444p",
            "-c:v", "libx264", "-preset", "veryfast", "-crf", "18",
            "-movflags", "+faststart", "-f", "mp4", "-y", "/proc/self/fd/1"};
    // clang-format on
  }

  [[noreturn]] void fail() {
    const int status = ffmpeg_.wait();
    const std::string log = ffmpeg_.err();
    std::string_view rest = log;
    throw std::runtime_error(about_file(path_.empty() ? stem_ : path_,
                                        fmt::format("not written: ffmpeg ended early, with status {}{}{}", status,
                                                    log.empty() ? "" : ": ", take_until(rest, "\n"))));
  }

  fs::path path_;
  fs::path stem_;
  Subprocess ffmpeg_;
  std::timed_mutex lock_;
  bool has_frames_ = false;  // that are not stored yet
  AtStop at_stop_{[this] { keep_frames_so_far(); }};
};

[[noreturn]] void refuse_to_replace(const fs::path& path) {
  throw InputError(about_file(path, "exists already, and a recording never replaces another; choose another name"));
}

class Stills final : public Recorder {
 public:
  explicit Stills(fs::path folder) : folder_(std::move(folder)) {
    require_folder(folder_);
    for (const fs::path& file : fs::directory_iterator(folder_)) {
      const std::string stem = file.stem();
      if (file.extension() == ".png" && stem.starts_with("frame-") && number_from<unsigned>(stem.substr(6)))
        refuse_to_replace(file);
    }
  }

  void add(const Picture& frame) override {
    const fs::path path = folder_ / fmt::format("frame-{:05}.png", count_++);
    if (!create_file(path, encode_picture(frame, ".png"))) refuse_to_replace(path);
  }

  fs::path finish() override { return folder_; }

 private:
  fs::path folder_;
  int count_ = 0;
};

}  // namespace

std::unique_ptr<Recorder> start_recording(const fs::path& path, Size size) {
  const std::string extension = extension_of(path);
  std::error_code ignored;
  if (extension == ".mp4") {
    require_writable(path);
    auto video = std::make_unique<Video>(path, fs::path(path).replace_extension(), size);
    if (fs::exists(fs::symlink_status(path, ignored))) refuse_to_replace(path);
    return video;
  }
  if (!extension.empty() && !fs::is_directory(path, ignored)) {
    throw InputError(about_file(path, "a recording is an .mp4, or a folder; end a folder's name with /"));
  }
  return std::make_unique<Stills>(path);
}

std::unique_ptr<Recorder> start_numbered_video(const fs::path& stem, Size size) {
  require_folder(stem.parent_path());
  return std::make_unique<Video>("", stem, size);
}

}  // namespace kernelscope

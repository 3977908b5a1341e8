// Frames as a video, or as numbered pictures.
#pragma once

#include <filesystem>
#include <memory>

#include "app/io/data.h"

namespace kernelscope {

/// A recording never replaces another. If the process is stopped, the frames so far are kept.
class Recorder {
 public:
  Recorder() = default;
  virtual ~Recorder() = default;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  virtual void add(const Picture& frame) = 0;
  /// Returns where the recording is.
  virtual std::filesystem::path finish() = 0;
};

/// An MP4 of 60 frames a second, or else a folder of PNGs. Throws InputError if the path is bad or holds a recording
/// already, and Unavailable with no ffmpeg. A video whose name is taken meanwhile gets a number added to it.
std::unique_ptr<Recorder> start_recording(const std::filesystem::path& path, Size size);
/// An MP4 that is called STEM-N.mp4, by the first number that is free when it ends.
std::unique_ptr<Recorder> start_numbered_video(const std::filesystem::path& stem, Size size);

}  // namespace kernelscope

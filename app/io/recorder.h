// Frames as a video, or as numbered pictures.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "app/io/data.h"

namespace kernelscope {

/// Unless finish() succeeds, no video is written and an earlier one stays as it was.
class Recorder {
 public:
  Recorder() = default;
  virtual ~Recorder() = default;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  virtual void add(const Picture& frame) = 0;
  /// Returns anything that the user should know about the result.
  virtual std::optional<std::string> finish() = 0;
};

/// An MP4 of 60 frames a second, or else a folder of PNGs. Throws InputError for the path, Unavailable with no ffmpeg.
std::unique_ptr<Recorder> start_recording(const std::filesystem::path& path, Size size);

}  // namespace kernelscope

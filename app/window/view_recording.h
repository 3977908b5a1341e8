// The window's record button.
#pragma once

#include <algorithm>

#include "app/gl/render_target.h"
#include "app/io/recorder.h"

namespace kernelscope {

class ViewRecording {
 public:
  ViewRecording(const std::filesystem::path& stem, Size view)
      : view_(view), recorder_(start_numbered_video(stem, video_size())) {}

  /// A view of any other size cannot be added.
  [[nodiscard]] Size view() const { return view_; }

  void add(Viewport view) {
    view.size = video_size();
    recorder_->add(view.read());
  }

  /// Returns the file.
  std::filesystem::path finish() { return recorder_->finish(); }

 private:
  /// Rounds down to an even width and height, because some video players cannot play odd sizes.
  [[nodiscard]] Size video_size() const { return {std::max(view_.width & ~1, 1), std::max(view_.height & ~1, 1)}; }

  Size view_;
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace kernelscope

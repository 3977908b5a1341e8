// The frames and other messages that are being sent to one browser.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "app/core/json.h"
#include "app/serve/frame_encoder.h"

namespace kernelscope::serve {

/// Each message is a line of JSON, and then any bytes that it describes. Frames are encoded on a thread of the stream's
/// own, so the window can draw the next meanwhile. Any thread may call any method.
class Stream {
 public:
  /// `on_message` is called when there is a message to take. `on_ready` is called when a frame may be wanted again.
  Stream(std::function<void()> on_message, std::function<void()> on_ready);

  /// At most two frames are in flight. So a slow link gets fewer frames rather than late ones, and a stalled one none.
  [[nodiscard]] bool wants_frame() const;
  /// Call it only if wants_frame().
  void send_frame(std::shared_ptr<const Picture> frame);
  /// The browser has drawn the oldest frame in flight. Returns false if there is none.
  [[nodiscard]] bool acknowledge();

  void send(const Json& description, std::string_view bytes = {});
  std::optional<std::string> take_message();

 private:
  struct InFlight {
    Clock::time_point sent;
    bool is_lossless;
  };

  void encode_frames(const std::stop_token& stop);

  std::function<void()> on_message_;
  std::function<void()> on_ready_;
  mutable std::mutex mutex_;
  std::condition_variable_any has_frame_;
  std::shared_ptr<const Picture> waiting_;
  bool is_encoding_ = false;
  std::deque<InFlight> in_flight_;
  std::vector<Clock::duration> delays_;  // not yet passed to the encoder
  std::deque<std::string> messages_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace kernelscope::serve

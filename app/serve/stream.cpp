#include "app/serve/stream.h"

#include <utility>

#include "app/core/console.h"

namespace kernelscope::serve {
namespace {

std::string message_of(const Json& description, std::string_view bytes) {
  // A file's name need not be UTF-8.
  return description.dump(-1, ' ', false, Json::error_handler_t::replace).append("\n").append(bytes);
}

std::string message_of(const Patch& patch) {
  Json strips = Json::array();
  std::string files;
  for (const Strip& strip : patch.strips) {
    strips.push_back({{"row", strip.first_row}, {"start", files.size()}, {"bytes", strip.file.size()}});
    files += strip.file;
  }
  return message_of(
      {{"type", "frame"}, {"width", patch.frame.width}, {"height", patch.frame.height}, {"strips", strips}}, files);
}

}  // namespace

Stream::Stream(std::function<void()> on_message, std::function<void()> on_ready)
    : on_message_(std::move(on_message)),
      on_ready_(std::move(on_ready)),
      thread_([this](const std::stop_token& stop) { encode_frames(stop); }) {}

bool Stream::wants_frame() const {
  constexpr std::size_t kMaxInFlight = 2;
  const std::scoped_lock lock(mutex_);
  return !waiting_ && in_flight_.size() + (is_encoding_ ? 1 : 0) < kMaxInFlight;
}

void Stream::send_frame(std::shared_ptr<const Picture> frame) {
  const std::scoped_lock lock(mutex_);
  waiting_ = std::move(frame);
  has_frame_.notify_one();
}

bool Stream::acknowledge() {
  constexpr std::size_t kMaxWaitingMessages = 100;
  const std::scoped_lock lock(mutex_);
  // A browser that answers without reading must not make the messages pile up.
  if (in_flight_.empty() || messages_.size() > kMaxWaitingMessages) return false;
  if (!in_flight_.front().is_lossless) delays_.push_back(Clock::now() - in_flight_.front().sent);
  in_flight_.pop_front();
  return true;
}

void Stream::send(const Json& description, std::string_view bytes) {
  {
    const std::scoped_lock lock(mutex_);
    messages_.push_back(message_of(description, bytes));
  }
  on_message_();
}

std::optional<std::string> Stream::take_message() {
  const std::scoped_lock lock(mutex_);
  if (messages_.empty()) return std::nullopt;
  std::string message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

void Stream::encode_frames(const std::stop_token& stop) {
  FrameEncoder encoder;
  std::unique_lock lock(mutex_);
  while (has_frame_.wait(lock, stop, [this] { return waiting_ != nullptr; })) {
    for (const Clock::duration delay : std::exchange(delays_, {})) encoder.note_delay(delay);
    std::shared_ptr<const Picture> frame = std::exchange(waiting_, nullptr);
    is_encoding_ = true;
    lock.unlock();
    on_ready_();
    std::optional<Patch> patch;
    try {
      patch = encoder.encode(std::move(frame), Clock::now());
    } catch (const std::exception& error) {
      say_once(std::string("a frame was not sent: ") + error.what());
      encoder = {};
    }
    lock.lock();
    is_encoding_ = false;
    if (patch) {
      in_flight_.push_back({Clock::now(), patch->is_lossless});
      messages_.push_back(message_of(*patch));
    }
    lock.unlock();
    patch ? on_message_() : on_ready_();
    lock.lock();
  }
}

}  // namespace kernelscope::serve

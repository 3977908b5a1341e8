// What one browser tells the window. page.js writes these messages.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "app/core/json.h"
#include "app/gl/input_event.h"
#include "app/serve/uploads.h"
#include "kernels/runtime/image.h"

namespace kernelscope::serve {

/// How large a browser shows the window.
struct Screen {
  Size size;
  float scale = 1;
};

/// Turns one browser's messages into the window's input. Each method throws if a message makes no sense.
class Client {
 public:
  explicit Client(UploadFolder& uploads) : uploads_(&uploads) {}

  /// Takes any message but "drawn", which is for the Stream.
  void take(const Json& message, std::vector<InputEvent>& events);
  /// Takes a piece of the file that the last "file" message announced.
  void take_bytes(std::string_view bytes, std::vector<InputEvent>& events);
  /// Releases its held keys and buttons, so that a browser that vanishes leaves no drag behind.
  void leave(std::vector<InputEvent>& events) const;

  /// Empty until the browser has sent its size.
  [[nodiscard]] const std::optional<Screen>& screen() const { return screen_; }

 private:
  void take_key(const Json& message, std::vector<InputEvent>& events);
  void begin_upload(const Json& message, std::vector<InputEvent>& events);

  UploadFolder* uploads_;
  std::optional<Screen> screen_;
  std::set<int> held_keys_;
  std::set<int> held_buttons_;
  std::filesystem::path folder_;  // of its latest drop
  std::unique_ptr<Upload> upload_;
  bool opens_upload_ = false;
};

}  // namespace kernelscope::serve

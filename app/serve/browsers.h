// The window, shown in browsers. Every open page sees the same frames, and any of them can give input.
#pragma once

#include <condition_variable>
#include <list>

#include "app/gl/front_end.h"
#include "app/serve/client.h"
#include "app/serve/server.h"
#include "app/serve/stream.h"

namespace kernelscope::serve {

class Browsers final : public FrontEnd {
 public:
  /// `context` must outlive it. Port 0 is any free one, and `proxies` are as in Access. It listens only from show() on.
  Browsers(const GlContext& context, int port, std::vector<std::string> proxies);

  [[nodiscard]] const GlContext& context() const override { return *context_; }
  std::vector<InputEvent> poll() override;
  [[nodiscard]] Viewport framebuffer() override { return target_.sized(screen_.size); }
  void swap() override;

  [[nodiscard]] bool should_close() const override { return should_close_; }
  [[nodiscard]] bool is_minimised() const override { return !is_wanted_; }
  [[nodiscard]] float content_scale() const override { return screen_.scale; }
  [[nodiscard]] float pixel_density() const override { return 1; }
  [[nodiscard]] std::vector<std::string> prepare_for_restart() const override;

  void show() override;
  void close() override { should_close_ = true; }
  void set_title(const std::string& title) override { title_ = title; }
  void set_clipboard(const std::string& text) override { send_to_active_page({{"type", "clipboard"}, {"text", text}}); }
  void set_vsync(bool on) override { has_vsync_ = on; }
  void toggle_fullscreen() override { send_to_active_page({{"type", "fullscreen"}}); }
  void offer(const std::filesystem::path& file) override;

 private:
  class Page;

  void send_to_active_page(const Json& description, std::string_view bytes = {});

  const GlContext* context_;
  int port_;
  Access access_;
  RenderTarget target_{{}};
  Screen screen_{{1, 1}};
  std::string title_;
  Clock::time_point next_frame_;
  bool has_vsync_ = true;
  bool is_wanted_ = false;
  bool should_close_ = false;

  // The server's thread shares these.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Page*> pages_;  // the one that was used last comes first
  std::vector<InputEvent> events_;
  UploadFolder uploads_;
  std::optional<Server> server_;  // last, so that its thread ends first
};

}  // namespace kernelscope::serve

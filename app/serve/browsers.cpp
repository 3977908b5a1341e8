#include "app/serve/browsers.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "app/core/console.h"
#include "app/core/embedded.h"

namespace kernelscope::serve {
namespace {

using namespace std::chrono_literals;

/// The period with vsync on. It gives a little over 60 frames a second, so that a 60 Hz display always has a new one.
constexpr auto kFramePeriod = 16ms;
constexpr auto kMaxWait = 100ms;
/// Input waits while the window is busy, but no user gives this much meanwhile.
constexpr std::size_t kMaxWaitingEvents = 100'000;
constexpr std::size_t kMaxDownloadBytes = 512 * kMebibyte;

std::string page_with_script() {
  std::string page(embedded_file("page.html"));
  return page.insert(page.find("</script>"), embedded_file("page.js"));
}

}  // namespace

class Browsers::Page final : public Peer {
 public:
  Page(Browsers& owner, const Server& server)
      : owner_(&owner),
        client_(owner.uploads_),
        stream_([&server] { server.wake(); },
                [&owner] {
                  const std::scoped_lock lock(owner.mutex_);
                  owner.changed_.notify_one();
                }) {
    const std::scoped_lock lock(owner_->mutex_);
    owner_->pages_.push_back(this);
  }

  ~Page() override {
    const std::scoped_lock lock(owner_->mutex_);
    if (owner_->pages_.front() == this) client_.leave(owner_->events_);
    owner_->pages_.remove(this);
  }
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;

  void receive(std::string_view text, bool is_binary) override {
    const Json message = is_binary ? Json() : parse_json(text);
    const std::scoped_lock lock(owner_->mutex_);
    owner_->changed_.notify_one();
    if (!is_binary && message.at("type") == "drawn") {
      if (!stream_.acknowledge()) throw InputError("no frame is in flight");
      return;
    }
    if (owner_->events_.size() > kMaxWaitingEvents) throw PastLimit("there is too much input");
    std::vector<InputEvent> events;
    is_binary ? client_.take_bytes(text, events) : client_.take(message, events);
    // There is one mouse and one keyboard, and the page that was used last has them.
    if (Page* before = owner_->pages_.front(); before != this) {
      before->client_.leave(owner_->events_);
      owner_->pages_.remove(this);
      owner_->pages_.push_front(this);
    }
    std::ranges::move(events, std::back_inserter(owner_->events_));
  }

  std::optional<std::string> next_message() override { return stream_.take_message(); }

  [[nodiscard]] const std::optional<Screen>& screen() const { return client_.screen(); }
  [[nodiscard]] bool wants_frame() const { return screen() && stream_.wants_frame(); }
  [[nodiscard]] Stream& stream() { return stream_; }

  void send_frame(std::shared_ptr<const Picture> frame, const std::string& title) {
    if (std::exchange(title_, title) != title) stream_.send({{"type", "title"}, {"text", title}});
    stream_.send_frame(std::move(frame));
  }

 private:
  Browsers* owner_;
  Client client_;
  std::string title_;
  Stream stream_;
};

Browsers::Browsers(const GlContext& context, int port, std::vector<std::string> proxies)
    : context_(&context), port_(port), access_{take_token(), std::move(proxies)} {}

void Browsers::show() {
  const auto connect = [this](const Server& server) { return std::make_unique<Page>(*this, server); };
  port_ = server_.emplace(port_, access_, page_with_script(), connect).port();
  fmt::print("http://127.0.0.1:{}/?token={}\n", port_, access_.token);
  flush_output();
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  say(fmt::format("open that address in a browser; from another computer, first run: ssh -N -L {0}:127.0.0.1:{0} {1}",
                  port_, host.data()));
}

std::vector<std::string> Browsers::prepare_for_restart() const {
  export_token(access_.token);
  std::vector<std::string> flags{fmt::format("--serve={}", port_)};
  for (const std::string& proxy : access_.proxies) flags.push_back("--serve-host=" + proxy);
  return flags;
}

std::vector<InputEvent> Browsers::poll() {
  if (has_vsync_) std::this_thread::sleep_until(next_frame_);
  std::unique_lock lock(mutex_);
  is_wanted_ = changed_.wait_for(lock, kMaxWait, [this] { return std::ranges::any_of(pages_, &Page::wants_frame); });
  // After a late frame the next may come early, so that the rate holds.
  if (is_wanted_) next_frame_ = std::max(next_frame_ + kFramePeriod, Clock::now());
  const auto sized = std::ranges::find_if(pages_, [](const Page* page) { return page->screen().has_value(); });
  if (sized != pages_.end()) screen_ = (*sized)->screen().value_or(screen_);
  return std::exchange(events_, {});
}

void Browsers::swap() {
  const auto frame = std::make_shared<const Picture>(target_.viewport().read());
  const std::scoped_lock lock(mutex_);
  for (Page* page : pages_) {
    if (page->wants_frame()) page->send_frame(frame, title_);
  }
}

void Browsers::offer(const std::filesystem::path& file) {
  send_to_active_page({{"type", "download"}, {"name", file.filename().string()}}, read_file(file, kMaxDownloadBytes));
}

void Browsers::send_to_active_page(const Json& description, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (!pages_.empty()) pages_.front()->stream().send(description, bytes);
}

}  // namespace kernelscope::serve

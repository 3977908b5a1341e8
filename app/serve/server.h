// HTTP and WebSockets, on the loopback interface only. It is the only code that knows libwebsockets.
//
// Any path gives the one page, or a socket, so a proxy may add a prefix and no request can name a file.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "app/serve/access.h"

struct lws;
struct lws_context;

namespace kernelscope::serve {

inline constexpr std::size_t kMaxMessageBytes = 1 << 20;

/// One open socket. It is used and destroyed on the server's thread.
class Peer {
 public:
  Peer() = default;
  virtual ~Peer() = default;
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  /// If it throws, the socket is closed, with the error as the reason.
  virtual void receive(std::string_view message, bool is_binary) = 0;
  virtual std::optional<std::string> next_message() = 0;
};

class Server {
 public:
  using Connect = std::function<std::unique_ptr<Peer>(const Server&)>;

  /// Port 0 is any free one. Throws Unavailable if it cannot listen.
  Server(int port, Access access, std::string page, Connect connect);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  [[nodiscard]] int port() const { return port_; }
  /// Makes the server ask each peer for messages. Any thread may call this.
  void wake() const;

 private:
  struct Socket {
    std::unique_ptr<Peer> peer;
    std::string incoming;
    std::string outgoing;
    std::size_t sent = 0;  // how many bytes of `outgoing`
  };

  int handle(lws* connection, int reason, std::string_view data);
  [[nodiscard]] std::optional<Refusal> refusal_of(lws* connection) const;
  int receive(lws* connection, std::string_view piece);
  int write(lws* connection);

  Access access_;
  std::string page_;
  Connect connect_;
  std::map<lws*, Socket> sockets_;
  lws_context* context_ = nullptr;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace kernelscope::serve

#include "app/serve/server.h"

#include <fmt/core.h>
#include <libwebsockets.h>

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/runtime/errors.h"

namespace kernelscope::serve {
namespace {

constexpr std::size_t kMaxSockets = 16;
constexpr std::size_t kPieceBytes = 1 << 16;
constexpr int kContinue = 0;
constexpr int kClose = -1;

/// The page may run its own script and open a socket, and nothing else. No other site learns its address.
constexpr const char* kHeaders =
    "Content-Security-Policy: default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src "
    "data:; "
    "connect-src 'self' ws: wss:\r\nReferrer-Policy: no-referrer\r\nCache-Control: no-store\r\n"
    "X-Content-Type-Options: nosniff\r\nConnection: close\r\n";

std::string header_of(lws* connection, lws_token_indexes name) {
  std::string value(lws_hdr_total_length(connection, name) + 1, '\0');
  value.resize(std::max(lws_hdr_copy(connection, value.data(), static_cast<int>(value.size()), name), 0));
  return value;
}

/// libwebsockets puts its own header in front of the bytes, and keeps whatever the socket cannot take at once.
int write_bytes(lws* connection, std::string_view bytes, int kind) {
  std::vector<unsigned char> padded(LWS_PRE);
  padded.insert(padded.end(), bytes.begin(), bytes.end());
  return lws_write(connection, padded.data() + LWS_PRE, bytes.size(), static_cast<lws_write_protocol>(kind)) < 0
             ? kClose
             : kContinue;
}

int respond(lws* connection, unsigned status, const char* type, std::string_view body) {
  write_bytes(connection,
              fmt::format("HTTP/1.1 {} {}\r\nContent-Type: {}; charset=utf-8\r\nContent-Length: {}\r\n{}\r\n{}", status,
                          status == HTTP_STATUS_OK ? "OK" : "Refused", type, body.size(), kHeaders, body),
              LWS_WRITE_HTTP);
  return kClose;
}

int refuse(lws* connection, const Refusal& refusal) {
  return respond(connection, refusal.status, "text/plain", refusal.reason);
}

int close_because(lws* connection, std::string reason) {
  constexpr std::size_t kMaxReasonBytes = 123;
  reason.resize(std::min(reason.size(), kMaxReasonBytes));
  // A browser drops a reason that is not whole UTF-8.
  std::ranges::replace_if(reason, [](char letter) { return static_cast<unsigned char>(letter) > '~'; }, '?');
  lws_close_reason(connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, reinterpret_cast<unsigned char*>(reason.data()),
                   reason.size());
  return kClose;
}

}  // namespace

Server::Server(int port, Access access, std::string page, Connect connect)
    : access_(std::move(access)), page_(std::move(page)), connect_(std::move(connect)) {
  static constexpr lws_callback_function* kCallback = [](lws* connection, lws_callback_reasons reason, void* /*user*/,
                                                         void* data, std::size_t size) {
    auto* server = static_cast<Server*>(lws_context_user(lws_get_context(connection)));
    try {
      return server->handle(connection, reason,
                            reason == LWS_CALLBACK_RECEIVE ? std::string_view(static_cast<char*>(data), size) : "");
    } catch (const std::exception& error) {
      return reason == LWS_CALLBACK_RECEIVE ? close_because(connection, error.what()) : kClose;
    }
  };
  static constexpr std::array<lws_protocols, 2> kProtocols{
      {{.name = "kernelscope", .callback = kCallback, .rx_buffer_size = kPieceBytes}, {}}};
  // A browser that has vanished without a word is dropped once it leaves a ping unanswered.
  static constexpr lws_retry_bo_t kPings{.secs_since_valid_ping = 20, .secs_since_valid_hangup = 60};
  lws_set_log_level(0, nullptr);
  lws_context_creation_info info{};
  info.port = port;
  info.iface = "127.0.0.1";
  info.protocols = kProtocols.data();
  info.user = this;
  info.uid = info.gid = -1;
  info.retry_and_idle_policy = &kPings;
  info.options = LWS_SERVER_OPTION_DISABLE_IPV6 | LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND;
  // Browsers send every cookie of localhost, whichever port set it, and Jupyter's are long.
  info.max_http_header_data2 = 1 << 15;
  context_ = lws_create_context(&info);
  if (context_ == nullptr)
    throw Unavailable(fmt::format("cannot listen on port {}; --serve alone picks a free one", port));
  port_ = lws_get_vhost_listen_port(lws_get_vhost_by_name(context_, "default"));
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested() && lws_service(context_, 0) >= 0) continue;
  });
}

Server::~Server() {
  thread_.request_stop();
  wake();
  thread_.join();
  for (auto& [connection, socket] : sockets_) socket.peer.reset();  // they may call wake() until they have ended
  lws_context_destroy(context_);
}

void Server::wake() const { lws_cancel_service(context_); }

std::optional<Refusal> Server::refusal_of(lws* connection) const {
  Request request{header_of(connection, WSI_TOKEN_HOST), header_of(connection, WSI_TOKEN_ORIGIN)};
  std::array<char, 256> argument{};
  for (int i = 0; lws_hdr_copy_fragment(connection, argument.data(), argument.size(), WSI_TOKEN_HTTP_URI_ARGS, i) >= 0;
       ++i) {
    if (const std::string_view text = argument.data(); text.starts_with("token="))
      request.token = text.substr(text.find('=') + 1);
  }
  return access_.refusal_of(request);
}

int Server::handle(lws* connection, int reason, std::string_view data) {
  switch (reason) {
    case LWS_CALLBACK_HTTP: {
      const std::optional<Refusal> refusal = refusal_of(connection);
      return refusal ? refuse(connection, *refusal) : respond(connection, HTTP_STATUS_OK, "text/html", page_);
    }
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: {
      std::optional<Refusal> refusal = refusal_of(connection);
      if (!refusal && sockets_.size() >= kMaxSockets)
        refusal = {HTTP_STATUS_SERVICE_UNAVAILABLE, "Too many pages are open."};
      return refusal ? refuse(connection, *refusal) : kContinue;
    }
    case LWS_CALLBACK_ESTABLISHED: sockets_.emplace(connection, Socket{connect_(*this)}); return kContinue;
    case LWS_CALLBACK_RECEIVE: return receive(connection, data);
    case LWS_CALLBACK_SERVER_WRITEABLE: return write(connection);
    case LWS_CALLBACK_CLOSED: sockets_.erase(connection); return kContinue;
    case LWS_CALLBACK_EVENT_WAIT_CANCELLED:
      for (const auto& [each, socket] : sockets_) lws_callback_on_writable(each);
      return kContinue;
    default: return kContinue;
  }
}

int Server::receive(lws* connection, std::string_view piece) {
  Socket& socket = sockets_.at(connection);
  if (socket.incoming.size() + piece.size() + lws_remaining_packet_payload(connection) > kMaxMessageBytes)
    throw PastLimit("a message is too long");
  socket.incoming += piece;
  if (lws_is_final_fragment(connection) != 0 && socket.peer)
    socket.peer->receive(std::exchange(socket.incoming, {}), lws_frame_is_binary(connection) != 0);
  return kContinue;
}

int Server::write(lws* connection) {
  Socket& socket = sockets_.at(connection);
  if (socket.sent == socket.outgoing.size()) {
    socket.outgoing = socket.peer ? socket.peer->next_message().value_or("") : "";
    socket.sent = 0;
    if (socket.outgoing.empty()) return kContinue;
  }
  // A message goes in pieces, so that a large one is not copied whole, and other sockets have their turns.
  const std::string_view piece = std::string_view(socket.outgoing).substr(socket.sent, kPieceBytes);
  const int kind = lws_write_ws_flags(LWS_WRITE_BINARY, socket.sent == 0 ? 1 : 0,
                                      socket.sent + piece.size() == socket.outgoing.size() ? 1 : 0);
  socket.sent += piece.size();
  lws_callback_on_writable(connection);
  return write_bytes(connection, piece, kind);
}

}  // namespace kernelscope::serve

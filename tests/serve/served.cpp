#include "tests/serve/served.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>

namespace kernelscope {

Connection::Connection(int port, const char* address) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval longest_silence{.tv_sec = 30};
  setsockopt(socket_.number(), SOL_SOCKET, SO_RCVTIMEO, &longest_silence, sizeof longest_silence);
  const sockaddr_in to{
      .sin_family = AF_INET, .sin_port = htons(static_cast<std::uint16_t>(port)), .sin_addr = {inet_addr(address)}};
  // NOLINTNEXTLINE(cppcoreguidelines-prefer-member-initializer): it needs the lines above
  is_connected_ = connect(socket_.number(), reinterpret_cast<const sockaddr*>(&to), sizeof to) == 0;
}

void Connection::write(std::string_view bytes) const {
  ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string Connection::read(std::size_t count) const {
  std::string bytes(count, '\0');
  if (count > 0) bytes.resize(std::max<ssize_t>(recv(socket_.number(), bytes.data(), count, MSG_WAITALL), 0));
  return bytes;
}

int Connection::ask(const std::string& target, const Words& headers) const {
  write(fmt::format("GET {} HTTP/1.1\r\n{}\r\n\r\n", target, fmt::join(headers, "\r\n")));
  std::string head;
  while (!head.ends_with("\r\n\r\n")) {
    const std::string next = read(1);
    if (next.empty()) return 0;
    head += next;
  }
  return std::stoi(head.substr(head.find(' ')));
}

Words upgrade_headers() {
  return {"Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13",
          "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg=="};
}

PageSocket::PageSocket(int port, const std::string& token) : connection_(port) {
  EXPECT_EQ(connection_.ask("/?token=" + token, upgrade_headers() + Words{"Host: localhost"}), 101);
}

void PageSocket::send_frame(std::string_view bytes, bool is_binary) const {
  // The length takes its longest form, and the mask that a client must send is four zeros.
  std::string head{is_binary ? '\x82' : '\x81', '\xFF'};
  for (int shift = 56; shift >= 0; shift -= 8) head += static_cast<char>(bytes.size() >> shift);
  connection_.write(head.append(4, '\0').append(bytes));
}

std::optional<PageSocket::Message> PageSocket::receive() {
  constexpr unsigned kLast = 0x80;
  constexpr unsigned kClosing = 8;
  std::string whole;
  for (bool is_complete = false; !is_complete;) {
    const std::string head = connection_.read(2);
    if (head.size() < 2) return std::nullopt;
    const unsigned flags = static_cast<unsigned char>(head[0]);
    std::size_t length = static_cast<unsigned char>(head[1]);
    if (length >= 126) {
      const std::string digits = connection_.read(std::exchange(length, 0) == 126 ? 2 : 8);
      for (const char digit : digits) length = (length << 8U) | static_cast<unsigned char>(digit);
    }
    const std::string payload = connection_.read(length);
    if (flags % 16 == kClosing) {
      reason_ = payload.substr(std::min<std::size_t>(payload.size(), 2));
      return std::nullopt;
    }
    if (flags % 16 > kClosing) continue;  // a ping
    whole += payload;
    is_complete = (flags & kLast) != 0;
  }
  const std::size_t line_end = whole.find('\n');
  return Message{Json::parse(whole.substr(0, line_end)), whole.substr(line_end + 1)};
}

bool PageSocket::waits_for(const std::function<bool(const Message&)>& is_wanted) {
  constexpr int kMaxMessages = 3000;
  for (int count = 0; count < kMaxMessages; ++count) {
    const std::optional<Message> message = receive();
    if (!message) break;
    if (message->description.at("type") == "frame") send({{"type", "drawn"}});
    if (is_wanted(*message)) return true;
  }
  return false;
}

std::string PageSocket::reason_for_closing() {
  while (receive()) continue;
  return reason_;
}

void Served::serve(const Words& arguments, const Words& variables) {
  server_ = std::make_unique<Process>(
      variables + Words{"TMPDIR=" + folder().string(), KERNELSCOPE_PROGRAM, "--serve"} + arguments, folder());
  ASSERT_TRUE(eventually([&] { return server_->out().ends_with('\n') || !server_->is_running(); }));
  const std::string line = server_->out();
  ASSERT_THAT(line, testing::MatchesRegex("http://127.0.0.1:[0-9]+/\\?token=[0-9a-f]{48}\n")) << server_->err();
  port_ = std::stoi(line.substr(line.rfind(':') + 1));
  token_ = line.substr(line.find('=') + 1, 48);
}

PageSocket Served::open_page() const {
  PageSocket page(port_, token_);
  page.send({{"type", "screen"}, {"width", 320}, {"height", 200}, {"scale", 0.5}});
  return page;
}

}  // namespace kernelscope

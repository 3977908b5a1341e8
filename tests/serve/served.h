// The program with --serve, and a client that speaks to it with no browser.
#pragma once

#include <optional>

#include "tests/support/program.h"

namespace kernelscope {

/// A TCP connection to this machine.
class Connection {
 public:
  Connection(int port, const char* address = "127.0.0.1");

  [[nodiscard]] bool is_connected() const { return is_connected_; }
  void write(std::string_view bytes) const;
  /// Fewer if the other side closes the connection, or says nothing for long.
  [[nodiscard]] std::string read(std::size_t count) const;
  /// Sends a GET with these header lines, and reads the answer's head. Returns its status.
  [[nodiscard]] int ask(const std::string& target, const Words& headers) const;

 private:
  Descriptor socket_;
  bool is_connected_;
};

/// The header lines that ask for a WebSocket.
Words upgrade_headers();

class PageSocket {
 public:
  struct Message {
    Json description;
    std::string bytes;
  };

  PageSocket(int port, const std::string& token);

  void send(const Json& message) const { send_frame(message.dump(), false); }
  void send_frame(std::string_view bytes, bool is_binary) const;
  /// Nothing once the server has closed the socket.
  std::optional<Message> receive();
  /// Acknowledges frames until a message comes that is wanted. False if none does.
  bool waits_for(const std::function<bool(const Message&)>& is_wanted);
  /// Reads until the server closes the socket, and returns the reason that it gave.
  std::string reason_for_closing();

 private:
  Connection connection_;
  std::string reason_;
};

class Served : public WithProgram {
 protected:
  /// `variables` are NAME=VALUE words.
  void serve(const Words& arguments = {"sine", "--grid=8"}, const Words& variables = {});
  /// A page that has given its size.
  [[nodiscard]] PageSocket open_page() const;
  [[nodiscard]] Process& server() { return *server_; }
  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] const std::string& token() const { return token_; }

 private:
  std::unique_ptr<Process> server_;
  int port_ = 0;
  std::string token_;
};

}  // namespace kernelscope

// Decides who may use the server. Anyone who uses it can run code as this user, and a cluster's other users can reach
// its loopback port. So every request must carry a secret token. A web page from another origin is refused even if it
// has the token.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kernelscope::serve {

/// Takes the token that export_token() left for this process, or else makes a random one.
std::string take_token();
/// Puts the token into the environment, for the program that this process is about to exec. Other users can read a
/// command line, but not an environment.
void export_token(const std::string& token);

struct Request {
  std::string host;  // the headers, empty if absent
  std::string origin;
  std::string token;
};

struct Refusal {
  unsigned status;
  const char* reason;
};

struct Access {
  std::string token;
  std::vector<std::string> proxies;  // host names that are accepted besides this machine's loopback names

  [[nodiscard]] std::optional<Refusal> refusal_of(const Request& request) const;
};

}  // namespace kernelscope::serve

#include "app/serve/access.h"

#include <fmt/format.h>
#include <sys/random.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <system_error>

#include "app/os/text.h"

namespace kernelscope::serve {
namespace {

constexpr const char* kTokenVariable = "KERNELSCOPE_SERVE_TOKEN";
constexpr std::size_t kTokenBytes = 24;

/// Returns the name in "NAME" or "NAME:PORT", in lower case.
std::string host_name_of(std::string_view authority) {
  const std::size_t colon = authority.rfind(':');
  const bool has_port =
      colon != std::string_view::npos && authority.find_first_not_of("0123456789", colon + 1) == std::string_view::npos;
  return lower_case(has_port ? authority.substr(0, colon) : authority);
}

/// It takes the same time wherever they differ, so that timing the answers reveals nothing.
bool constant_time_equal(std::string_view guess, std::string_view secret) {
  if (guess.size() != secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i)
    difference |= static_cast<unsigned char>(guess[i]) ^ static_cast<unsigned char>(secret[i]);
  return difference == 0;
}

}  // namespace

std::string take_token() {
  const char* inherited = std::getenv(kTokenVariable);
  std::string token = inherited != nullptr ? inherited : "";
  unsetenv(kTokenVariable);  // the compiler and the editor have no use for it
  if (token.size() == 2 * kTokenBytes) return token;
  std::array<unsigned char, kTokenBytes> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0)
    throw std::system_error(errno, std::generic_category(), "no random token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

void export_token(const std::string& token) { setenv(kTokenVariable, token.c_str(), 1); }

std::optional<Refusal> Access::refusal_of(const Request& request) const {
  const auto is_proxy = [this](std::string_view authority) {
    return std::ranges::any_of(
        proxies, [&](const std::string& proxy) { return host_name_of(proxy) == host_name_of(authority); });
  };
  // A tunnel may have any port at its near end, so only the name counts.
  const std::string name = host_name_of(request.host);
  if (name != "127.0.0.1" && name != "localhost" && name != "[::1]" && !is_proxy(request.host))
    return Refusal{403, "This is not the server's name. Behind a proxy, give the proxy's name as --serve-host."};
  if (!request.origin.empty()) {
    const std::size_t slashes = request.origin.find("://");
    const std::string from = slashes == std::string::npos ? "" : request.origin.substr(slashes + 3);
    if (lower_case(from) != lower_case(request.host) && !is_proxy(from))
      return Refusal{403, "A page from elsewhere may not use this server."};
  }
  if (!constant_time_equal(request.token, token))
    return Refusal{401, "Use the whole address that kernelscope printed, with its token."};
  return std::nullopt;
}

}  // namespace kernelscope::serve

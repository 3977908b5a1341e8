// A Bitcoin block's header, and what its hash must be below.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace kernelscope::nonce {

inline constexpr std::int64_t kNonces = std::int64_t{1} << 32;
inline constexpr std::string_view kFirstBlock =
    "01000000"
    "0000000000000000000000000000000000000000000000000000000000000000"
    "3ba3edfd7a7b12b27ac72c3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a"
    "29ab5f49ffff001d1dac2b7c";

/// The most significant byte first, as block explorers print it; SHA-256 gives the bytes the other way round.
using Hash = std::array<std::uint8_t, 32>;

struct Header {
  static constexpr std::size_t kNonceAt = 76;

  std::array<std::uint8_t, 80> bytes{};

  [[nodiscard]] std::uint32_t nonce() const;
  [[nodiscard]] bool is_met_by(const Hash& hash) const;
};

/// Digits of either case; white space and a leading 0x are skipped. Throws InputError.
Header parse_header(std::string_view hex);
std::string hex_of(const Hash& hash);
int leading_zero_bits(const Hash& hash);

}  // namespace kernelscope::nonce

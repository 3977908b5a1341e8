#include "kernels/nonce/header.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include "kernels/runtime/errors.h"

namespace kernelscope::nonce {
namespace {

constexpr std::string_view kDigits = "0123456789abcdef";

}  // namespace

std::uint32_t Header::nonce() const {
  std::uint32_t nonce = 0;
  for (std::size_t i = 0; i < 4; ++i) nonce |= std::uint32_t{bytes.at(kNonceAt + i)} << (8 * i);
  return nonce;
}

// The target is three bytes with a sign, and then a count of the bytes that it has in all.
bool Header::is_met_by(const Hash& hash) const {
  constexpr std::size_t kTargetAt = 72;
  constexpr std::uint8_t kSignBit = 0x80;
  if ((bytes[kTargetAt + 2] & kSignBit) != 0) return false;
  Hash target{};
  const int size = static_cast<int>(target.size());
  for (int i = 0; i < 3; ++i) {
    const std::uint8_t digit = bytes.at(kTargetAt + 2 - i);
    const int place = size - bytes[kTargetAt + 3] + i;
    if (place < 0 && digit != 0) return false;  // no valid block has so large a target
    if (place >= 0 && place < size) target.at(place) = digit;
  }
  return hash <= target;
}

Header parse_header(std::string_view hex) {
  Header header;
  std::size_t digits = 0;
  for (std::size_t i = hex.starts_with("0x") || hex.starts_with("0X") ? 2 : 0; i < hex.size(); ++i) {
    const auto letter = static_cast<unsigned char>(hex[i]);
    if (std::isspace(letter) != 0) continue;
    const std::size_t value = kDigits.find(static_cast<char>(std::tolower(letter)));
    if (value == std::string_view::npos)
      throw InputError(
          std::string("--header must be hexadecimal digits; look at character ").append(std::to_string(i + 1)));
    if (digits < 2 * header.bytes.size())
      header.bytes.at(digits / 2) |= static_cast<std::uint8_t>(digits % 2 == 0 ? 16 * value : value);
    ++digits;
  }
  if (digits != 2 * header.bytes.size())
    throw InputError(
        std::string("--header must be 80 bytes, which is 160 hexadecimal digits, not ").append(std::to_string(digits)));
  return header;
}

std::string hex_of(const Hash& hash) {
  std::string hex;
  for (const std::uint8_t byte : hash) hex += {kDigits[byte / 16], kDigits[byte % 16]};
  return hex;
}

int leading_zero_bits(const Hash& hash) {
  int zeros = 0;
  for (const std::uint8_t byte : hash) {
    zeros += std::countl_zero(byte);
    if (byte != 0) break;
  }
  return zeros;
}

}  // namespace kernelscope::nonce

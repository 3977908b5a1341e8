// SHA-256 from the standard's definition, with its constants worked out from the primes.
#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "kernels/nonce/search.h"

namespace kernelscope::nonce {
namespace {

/// The first 32 bits after the point of a root of each of the first primes.
std::vector<std::uint32_t> root_bits(std::size_t primes, int degree) {
  std::vector<std::uint32_t> bits;
  for (int number = 2; bits.size() < primes; ++number) {
    int divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor < number) continue;
    const double root = std::pow(number, 1.0 / degree);
    bits.push_back(static_cast<std::uint32_t>(std::ldexp(root - std::floor(root), 32)));
  }
  return bits;
}

void absorb(std::array<std::uint32_t, 8>& hash, std::string_view block) {
  static const std::vector<std::uint32_t> constants = root_bits(64, 3);
  using std::rotr;
  std::array<std::uint32_t, 64> w{};
  for (std::size_t i = 0; i < block.size(); ++i) w[i / 4] = (w[i / 4] << 8U) | static_cast<std::uint8_t>(block[i]);
  for (int t = 16; t < 64; ++t) {
    w[t] = (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ (w[t - 2] >> 10U)) + w[t - 7] +
           (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ (w[t - 15] >> 3U)) + w[t - 16];
  }
  std::array v = hash;
  for (int t = 0; t < 64; ++t) {
    const std::uint32_t t1 = v[7] + (rotr(v[4], 6) ^ rotr(v[4], 11) ^ rotr(v[4], 25)) +
                             ((v[4] & v[5]) ^ (~v[4] & v[6])) + constants[t] + w[t];
    const std::uint32_t t2 =
        (rotr(v[0], 2) ^ rotr(v[0], 13) ^ rotr(v[0], 22)) + ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
    v = {t1 + t2, v[0], v[1], v[2], v[3] + t1, v[4], v[5], v[6]};
  }
  for (int i = 0; i < 8; ++i) hash[i] += v[i];
}

}  // namespace

Hash reference_sha256(std::string_view message) {
  static const std::vector<std::uint32_t> initial = root_bits(8, 2);
  std::string padded = std::string(message) + '\x80';
  while (padded.size() % 64 != 56) padded += '\0';
  for (int shift = 56; shift >= 0; shift -= 8) padded += static_cast<char>((8 * message.size()) >> shift);
  std::array<std::uint32_t, 8> hash{};
  std::ranges::copy(initial, hash.begin());
  for (std::size_t at = 0; at < padded.size(); at += 64) absorb(hash, std::string_view(padded).substr(at, 64));
  Hash bytes;
  for (int i = 0; i < 32; ++i) bytes[i] = static_cast<std::uint8_t>(std::rotl(hash[i / 4], 8 * ((i % 4) + 1)));
  return bytes;
}

Hash reference_hash(const Header& header, std::uint32_t nonce) {
  std::string message(header.bytes.begin(), header.bytes.begin() + Header::kNonceAt);
  for (int shift = 0; shift < 32; shift += 8) message += static_cast<char>(nonce >> shift);
  const Hash once = reference_sha256(message);
  Hash twice = reference_sha256(std::string(once.begin(), once.end()));
  std::ranges::reverse(twice);
  return twice;
}

}  // namespace kernelscope::nonce

// SHA-256's compression function, as FIPS 180-4 defines it, for either device.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/runtime/portable.h"

namespace kernelscope::nonce {

using Word = std::uint32_t;
using State = std::array<Word, 8>;
using Block = std::array<Word, 16>;

inline constexpr int kRounds = 64;
/// Follows a message's last word.
inline constexpr Word kEndMark = 0x80000000;

KS_HOST_DEVICE constexpr State first_state() {
  return {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};
}

KS_HOST_DEVICE constexpr Word rotate(Word word, unsigned bits) { return (word >> bits) | (word << (32 - bits)); }

KS_HOST_DEVICE constexpr Word swap_bytes(Word word) {
  return (rotate(word, 8) & 0xFF00FF00U) | (rotate(word, 24) & 0x00FF00FFU);
}

struct PlainAdd {
  KS_HOST_DEVICE Word operator()(Word left, Word right) const { return left + right; }
};

/// `add` does the sums that seldom have a constant in them; the compiler folds the others.
template <typename Add = PlainAdd>
KS_HOST_DEVICE State compress(const State& state, Block words, Add add = {}) {
  constexpr int kRoundsWithPadding = 32;
  constexpr std::array<Word, kRounds> kConstants{
      0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
      0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
      0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
      0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
      0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
      0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
      0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
      0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2};
  auto [a, b, c, d, e, f, g, h] = state;
  KS_UNROLL
  for (int round = 0; round < kRounds; ++round) {
    Word& word = words[round % 16];
    if (round >= 16) {
      const Word early = words[(round + 1) % 16];
      const Word late = words[(round + 14) % 16];
      const Word early_mix = rotate(early, 7) ^ rotate(early, 18) ^ (early >> 3U);
      const Word late_mix = rotate(late, 17) ^ rotate(late, 19) ^ (late >> 10U);
      const Word middle = words[(round + 9) % 16];
      word = round < kRoundsWithPadding ? word + early_mix + middle + late_mix
                                        : add(late_mix, add(early_mix, add(word, middle)));
    }
    const Word choice = g ^ (e & (f ^ g));
    const Word majority = (a & b) | (c & (a | b));
    const Word carried = add(rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25), add(choice, h + kConstants[round] + word));
    const Word fresh = add(rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22), add(majority, carried));
    h = g;
    g = f;
    f = e;
    e = add(carried, d);
    d = c;
    c = b;
    b = a;
    a = fresh;
  }
  return {state[0] + a, state[1] + b, state[2] + c, state[3] + d,
          state[4] + e, state[5] + f, state[6] + g, state[7] + h};
}

}  // namespace kernelscope::nonce

// What the kernels of a search share. They keep only a hash's top word; the host settles ties from the whole hash.
#pragma once

#include "kernels/nonce/sha256.h"
#include "kernels/runtime/atomic.h"
#include "kernels/runtime/device.h"

namespace kernelscope::nonce {

/// The SHA-256 state after a header's first 64 bytes, which do not depend on the nonce, and the header's remaining
/// words.
struct Midstate {
  static constexpr Word kHeaderBits = 640;
  static constexpr Word kHashBits = 256;

  State state;
  std::array<Word, 3> tail;

  template <typename Add = PlainAdd>
  [[nodiscard]] KS_HOST_DEVICE State hash(Word nonce, Add add = {}) const {
    const State once = compress(
        state, {tail[0], tail[1], tail[2], swap_bytes(nonce), kEndMark, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, kHeaderBits},
        add);
    const auto [a, b, c, d, e, f, g, h] = once;
    return compress(first_state(), {a, b, c, d, e, f, g, h, kEndMark, 0, 0, 0, 0, 0, 0, kHashBits}, add);
  }
};

KS_HOST_DEVICE inline Word top_of(const State& hash) { return swap_bytes(hash[7]); }

/// The nonces whose top word was the lowest so far, or tied for it. Among N random hashes, only about ln N are.
struct Records {
  static constexpr unsigned kCapacity = 254;

  Word lowest_top = ~Word{0};
  unsigned count = 0;
  std::array<Word, kCapacity> nonces{};
};

/// The nonces start + first to start + first + count - 1.
struct Slice {
  Midstate midstate;
  Word start;
  Word first;
  Word count;
  int cell_shift;
  Word* cells;  // the lowest top word in each
  Records* records;

  [[nodiscard]] KS_HOST_DEVICE Word nonce(Word index) const { return start + first + index; }

  KS_HOST_DEVICE void note(Word index, Word top) const {
    Word& cell = cells[(first + index) >> cell_shift];
    if (top > atomic_load(cell)) return;
    atomic_min(cell, top);
    if (top > atomic_load(records->lowest_top) || top > atomic_min(records->lowest_top, top)) return;
    const unsigned slot = atomic_add(records->count, 1U);
    if (slot < Records::kCapacity) records->nonces[slot] = nonce(index);
  }
};

void search_on_cpu(const Slice& slice);
/// `slice.first` is a multiple of 32.
void search_tuned(const Slice& slice);

}  // namespace kernelscope::nonce

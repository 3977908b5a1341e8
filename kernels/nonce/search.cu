#include "kernels/nonce/search.h"

#include <bit>

#include "kernels/runtime/for_each.h"

namespace kernelscope::nonce {
namespace {

constexpr std::int64_t kMinInLaunch = 1 << 10;
constexpr std::int64_t kMaxInLaunch = 1 << 26;

/// The simple kernel: a thread for each nonce.
struct TryNonce {
  Slice slice;

  KS_HOST_DEVICE void operator()(std::size_t thread) const {
    const auto index = static_cast<Word>(thread);
    slice.note(index, top_of(slice.midstate.hash(slice.nonce(index))));
  }
};

struct HashBlocks {
  std::span<const Block> blocks;
  State* state;

  KS_HOST_DEVICE void operator()(std::size_t /*thread*/) const {
    *state = first_state();
    for (const Block& block : blocks) *state = compress(*state, block);
  }
};

/// With SHA-256's padding.
std::vector<Block> blocks_of(std::span<const std::byte> message) {
  constexpr std::size_t kMarkAndLengthBytes = 9;
  std::vector<Block> blocks(divide_up(message.size() + kMarkAndLengthBytes, sizeof(Block)));
  for (std::size_t i = 0; i <= message.size(); ++i) {
    const Word leading = i < message.size() ? std::to_integer<Word>(message[i]) << 24U : kEndMark;
    blocks[i / sizeof(Block)][i / 4 % 16] |= leading >> (8 * (i % 4));
  }
  blocks.back()[14] = static_cast<Word>(message.size() >> 29U);
  blocks.back()[15] = static_cast<Word>(message.size() << 3U);
  return blocks;
}

Hash bytes_of(const State& state) {
  Hash bytes;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<std::uint8_t>(state[i / 4] >> (24 - (8 * (i % 4))));
  return bytes;
}

Midstate midstate_of(const Header& header) {
  const std::vector<Block> blocks = blocks_of(std::as_bytes(std::span(header.bytes)));
  return {compress(first_state(), blocks[0]), {blocks[1][0], blocks[1][1], blocks[1][2]}};
}

}  // namespace

Search::Search(Device device, const Header& header, std::int64_t start, std::int64_t count)
    : header_(header),
      midstate_(midstate_of(header)),
      start_(start),
      count_(count),
      cell_shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>((count - 1) / kMaxCells)))),
      cells_(device, divide_up(count, nonces_in_cell())),
      records_(device, 1) {
  if (start + count > kNonces) {
    throw InputError("the last nonce is " + std::to_string(kNonces - 1) + ", so from --start=" + std::to_string(start) +
                     " --count can be at most " + std::to_string(kNonces - start));
  }
  restart();
}

void Search::restart() {
  done_ = 0;
  cells_.fill_with_byte(0xFF);
  const Records none{};
  copy_bytes(records_.device(), records_.data(), &none, sizeof none);
}

std::int64_t Search::advance(Kernel kernel, std::int64_t nonces) {
  const Device device = cells_.device();
  const std::int64_t before = done_;
  const std::int64_t end = std::min(done_ + round_up(nonces, kMinInLaunch), count_);
  while (done_ < end) {
    const auto count = static_cast<Word>(std::min(end - done_, kMaxInLaunch));
    const Slice slice{
        midstate_,      static_cast<Word>(start_), static_cast<Word>(done_), count, cell_shift_, cells_.data(),
        records_.data()};
    if (kernel == Kernel::kSimple) {
      for_each(device, "nonce", count, TryNonce{slice});
    } else if (!device.is_gpu()) {
      search_on_cpu(slice);
    } else if constexpr (kBuiltWithCuda) {
      search_tuned(slice);
    }
    done_ += count;
  }
  return done_ - before;
}

std::optional<Found> Search::lowest() const {
  const Records records = records_.download().front();
  if (records.count > Records::kCapacity)
    throw std::runtime_error("the search set more records than random hashes can");
  std::optional<Found> lowest;
  for (const Word nonce : std::span(records.nonces).first(records.count)) {
    Hash hash = bytes_of(midstate_.hash(nonce));
    std::ranges::reverse(hash);
    if (!lowest || hash < lowest->hash) lowest = Found{nonce, hash};
  }
  return lowest;
}

Hash hash_message(Device device, std::string_view message) {
  const Buffer<Block> blocks(device, blocks_of(std::as_bytes(std::span(message))));
  Buffer<State> state(device, 1);
  for_each(device, "sha256", 1, HashBlocks{blocks.span(), state.data()});
  return bytes_of(state.download().front());
}

}  // namespace kernelscope::nonce

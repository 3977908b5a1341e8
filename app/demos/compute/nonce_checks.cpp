#include "app/demos/compute/nonce_checks.h"

#include <algorithm>

namespace kernelscope::nonce {
namespace {

constexpr std::int64_t kMaxCheckedHashes = 1 << 19;

Word top_word(const Hash& hash) {
  return (Word{hash[0]} << 24U) | (Word{hash[1]} << 16U) | (Word{hash[2]} << 8U) | hash[3];
}

Hash lowest_in_cell(const Search& search, std::int64_t cell) {
  Hash lowest;
  lowest.fill(0xFF);
  const std::int64_t end = std::min((cell + 1) * search.nonces_in_cell(), search.done());
  for (std::int64_t offset = cell * search.nonces_in_cell(); offset < end; ++offset)
    lowest = std::min(lowest, reference_hash(search.header(), static_cast<std::uint32_t>(search.start() + offset)));
  return lowest;
}

}  // namespace

void check_search(const Search& search, Checks& checks) {
  if (search.done() == 0) {
    checks.skip("the hashes, since none has been computed yet");
    return;
  }
  std::vector<Word> cells = search.cells().download();
  cells.resize(divide_up(search.done(), search.nonces_in_cell()));
  Comparison tops;
  for (const std::size_t cell : checks.pick(cells.size(), kMaxCheckedHashes / search.nonces_in_cell())) {
    tops.begin_element(cell);
    tops.add(cells[cell], top_word(lowest_in_cell(search, static_cast<std::int64_t>(cell))));
  }
  checks.compare("each cell's lowest hash", std::move(tops), 0);

  const std::optional<Found> found = search.lowest();
  bool is_lowest = found && found->hash == reference_hash(search.header(), found->nonce) &&
                   top_word(found->hash) == std::ranges::min(cells);
  bool is_in_range = false;
  for (std::size_t cell = 0; found && is_lowest && cell < cells.size(); ++cell) {
    if (cells[cell] != top_word(found->hash)) continue;
    const Hash lowest = lowest_in_cell(search, static_cast<std::int64_t>(cell));
    is_lowest = found->hash <= lowest;
    is_in_range = is_in_range || found->hash == lowest;
  }
  checks.expect_within("the lowest hash of all", !is_lowest || !is_in_range, 0);
}

void check_test_vectors(Device device, Checks& checks) {
  const std::array<std::pair<std::string, std::string_view>, 4> vectors{{
      {"", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
      {"abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
      {"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
       "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"},
      {std::string(1'000'000, 'a'), "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"},
  }};
  int wrong = 0;
  for (const auto& [message, digest] : vectors) {
    wrong += hex_of(hash_message(device, message)) != digest;
    wrong += hex_of(reference_sha256(message)) != digest;
  }
  checks.expect_within("the standard's test vectors", wrong, 0);
}

void check_first_block(const Found& found, Checks& checks) {
  constexpr std::uint32_t kNonce = 2083236893;
  constexpr std::string_view kHash = "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f";
  checks.expect_within("the first block's nonce and hash", found.nonce != kNonce || hex_of(found.hash) != kHash, 0);
}

}  // namespace kernelscope::nonce

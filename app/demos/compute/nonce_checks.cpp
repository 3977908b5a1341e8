#include "app/demos/compute/nonce_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/core/running_check.h"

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

/// Says what is wrong with the lowest hash that the search reports, or returns "" if it is right. Each of `cells` is
/// the top word of the lowest hash in that cell.
std::string fault_in_lowest(const Search& search, const std::vector<Word>& cells) {
  const std::optional<Found> found = search.lowest();
  if (!found) return "none was found";
  const std::string prefix = fmt::format("at nonce {}, it is {}", found->nonce, hex_of(found->hash));
  if (const Hash expected = reference_hash(search.header(), found->nonce); found->hash != expected)
    return fmt::format("{} and should be {}", prefix, hex_of(expected));
  const Word lowest_top = std::ranges::min(cells);
  if (top_word(found->hash) != lowest_top) return fmt::format("{} and should start with {:08x}", prefix, lowest_top);
  std::optional<Hash> lowest;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (cells[cell] != lowest_top) continue;
    const Hash in_cell = lowest_in_cell(search, static_cast<std::int64_t>(cell));
    if (!lowest || in_cell < *lowest) lowest = in_cell;
  }
  return found->hash == lowest ? "" : fmt::format("{} and should be {}", prefix, hex_of(lowest.value_or(Hash())));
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

  const std::string fault = fault_in_lowest(search, cells);
  checks.expect_within("the lowest hash of all", fault.empty() ? 0 : 1, 0, fault);
}

void check_test_vectors(Device device, Checks& checks) {
  const std::array<std::pair<std::string, std::string_view>, 4> vectors{{
      {"", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
      {"abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
      {"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
       "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"},
      {std::string(1'000'000, 'a'), "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"},
  }};
  RunningCheck hashes;
  const auto add = [&](std::string_view whose, std::size_t bytes, const std::string& actual,
                       std::string_view expected) {
    hashes.add(actual == expected ? 0 : 1, [&] {
      return fmt::format("{} hash of {} bytes, is {} and should be {}", whose, bytes, actual, expected);
    });
  };
  for (const auto& [message, digest] : vectors) {
    add("the kernel's", message.size(), hex_of(hash_message(device, message)), digest);
    add("the reference's", message.size(), hex_of(reference_sha256(message)), digest);
  }
  hashes.report_count("the standard's test vectors", checks);
}

void check_first_block(const Found& found, Checks& checks) {
  constexpr std::uint32_t kNonce = 2083236893;
  constexpr std::string_view kHash = "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f";
  checks.expect_within(
      "the first block's nonce and hash", found.nonce != kNonce || hex_of(found.hash) != kHash, 0,
      fmt::format("they are {} and {}, and should be {} and {}", found.nonce, hex_of(found.hash), kNonce, kHash));
}

}  // namespace kernelscope::nonce

// Finds the lowest double SHA-256 of a block header over a range of nonces.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "kernels/nonce/header.h"
#include "kernels/nonce/slice.h"
#include "kernels/runtime/buffer.h"

namespace kernelscope::nonce {

struct Found {
  std::uint32_t nonce = 0;
  Hash hash{};
};

class Search {
 public:
  static constexpr std::int64_t kMaxCells = 1 << 15;

  /// Throws InputError if the range passes the last nonce.
  Search(Device device, const Header& header, std::int64_t start, std::int64_t count);

  void restart();
  /// Launches at least `nonces` more, or all that are left, and returns how many.
  std::int64_t advance(Kernel kernel, std::int64_t nonces);
  /// The lowest hash among the nonces launched so far. It waits for the device.
  [[nodiscard]] std::optional<Found> lowest() const;

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] std::int64_t start() const { return start_; }
  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t done() const { return done_; }
  /// The range in equal parts, each with the top 32 bits of its lowest hash.
  [[nodiscard]] const Buffer<Word>& cells() const { return cells_; }
  [[nodiscard]] std::int64_t nonces_in_cell() const { return std::int64_t{1} << cell_shift_; }

 private:
  Header header_;
  Midstate midstate_;
  std::int64_t start_;
  std::int64_t count_;
  std::int64_t done_ = 0;
  int cell_shift_;
  Buffer<Word> cells_;
  Buffer<Records> records_;
};

/// SHA-256 of any message by the kernels' own compression function, on `device`, for the standard's test vectors.
Hash hash_message(Device device, std::string_view message);

Hash reference_sha256(std::string_view message);
Hash reference_hash(const Header& header, std::uint32_t nonce);

}  // namespace kernelscope::nonce

// A cursor over a binary file that cannot run past its end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string_view>

#include "kernels/runtime/errors.h"

namespace kernelscope {

inline std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = (value << 8) | static_cast<std::uint8_t>(byte);
  return value;
}

inline std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : std::views::reverse(bytes)) value = (value << 8) | static_cast<std::uint8_t>(byte);
  return value;
}

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Lets a decoder detect a truncated file before it allocates what the header asks for.
  void require(std::size_t count) const {
    if (count > rest_.size()) throw InputError("the file is truncated");
  }
  std::string_view take(std::size_t count) {
    require(count);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  std::uint8_t byte() { return static_cast<std::uint8_t>(take(1).front()); }
  /// These read a big-endian or little-endian integer of `count` bytes, at most four.
  std::uint32_t big(std::size_t count) { return static_cast<std::uint32_t>(big_endian(take(count))); }
  std::uint32_t little(std::size_t count) { return static_cast<std::uint32_t>(little_endian(take(count))); }

 private:
  std::string_view rest_;
};

}  // namespace kernelscope

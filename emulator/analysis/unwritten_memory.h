#pragma once

#include <cstdlib>
#include <map>
#include <memory>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator {

/// calloc leaves the pages untouched, so a large table costs only what is used of it.
template <typename T>
std::unique_ptr<T, decltype(&std::free)> zeroed_table(Word count) {
  std::unique_ptr<T, decltype(&std::free)> values(static_cast<T*>(std::calloc(count, sizeof(T))), std::free);
  if (!values) throw std::bad_alloc();
  return values;
}

/// Whether a byte of memory is initialized. A value of kFirstOrigin or more says that an uninitialized value was copied
/// there, and identifies the instruction that produced it (see Initialization).
enum ByteState : std::uint8_t { kUnwritten, kWritten, kFirstOrigin };

/// The bytes of each array from cudaMalloc that nothing has written yet. It lasts from launch to launch.
class UnwrittenMemory {
 public:
  void add(Word address, Word bytes);
  void remove(Word address) { arrays_.erase(address); }
  void clear() { arrays_.clear(); }
  /// The addresses must be in bounds. `from` may also be an address on the host, whose bytes count as initialized.
  void fill(Word address, Word bytes);
  void copy(Word to, Word from, Word bytes);
  /// The ByteState of the byte at that address, followed by those of the rest of its array; null if all are written.
  [[nodiscard]] std::uint8_t* states_at(Word address) const;
  /// Stops tracking the array if all its bytes are now initialized.
  void drop_if_written(Word address);

 private:
  struct Array {
    std::unique_ptr<std::uint8_t, decltype(&std::free)> states;
    Word bytes;
    Word written = 0;  // this many bytes at its start are known to be initialized
  };

  std::map<Word, Array> arrays_;
};

}  // namespace kernelscope::emulator

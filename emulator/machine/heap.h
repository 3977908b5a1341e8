// The device heap, which serves the calls of malloc and free in a kernel.
#pragma once

#include <map>
#include <mutex>

#include "emulator/machine/memory.h"

namespace kernelscope::emulator {

class Heap {
 public:
  explicit Heap(Memory& memory) : memory_(&memory) {}

  [[nodiscard]] Word capacity() const { return capacity_; }
  /// Returns false, and changes nothing, if the size is too large or the heap has been used already. CUDA refuses that
  /// too.
  bool resize(Word bytes);

  /// Returns 0 if there is no room.
  Word allocate(Word bytes);
  /// Returns false unless allocate() gave that address.
  bool release(Word address);

 private:
  Memory* memory_;
  Word capacity_ = Word{8} << 20U;
  std::mutex mutex_;
  /// The bytes never go back to the host, so even a thread that races with free() touches only the heap.
  std::unique_ptr<std::byte, decltype(&std::free)> bytes_{nullptr, std::free};
  std::map<Word, Word> gaps_;  // the size of each unused piece, by its offset
};

}  // namespace kernelscope::emulator

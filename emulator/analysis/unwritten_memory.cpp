#include "emulator/analysis/unwritten_memory.h"

#include <cstring>

namespace kernelscope::emulator {

void UnwrittenMemory::add(Word address, Word bytes) {
  arrays_.insert_or_assign(address, Array{zeroed_table<std::uint8_t>(bytes), bytes});
}

std::uint8_t* UnwrittenMemory::states_at(Word address) const {
  const auto after = arrays_.upper_bound(address);
  if (after == arrays_.begin()) return nullptr;
  const auto& [start, array] = *std::prev(after);
  return address - start < array.bytes ? array.states.get() + (address - start) : nullptr;
}

void UnwrittenMemory::fill(Word address, Word bytes) {
  if (const auto array = arrays_.find(address); array != arrays_.end() && array->second.bytes == bytes) {
    arrays_.erase(array);
  } else if (std::uint8_t* states = states_at(address)) {
    std::memset(states, kWritten, bytes);
  }
}

void UnwrittenMemory::copy(Word to, Word from, Word bytes) {
  const std::uint8_t* source = states_at(from);
  std::uint8_t* target = states_at(to);
  if (source == nullptr) {
    fill(to, bytes);
  } else if (target != nullptr) {
    std::memmove(target, source, bytes);
  }
}

void UnwrittenMemory::drop_if_written(Word address) {
  const auto found = arrays_.find(address);
  if (found == arrays_.end()) return;
  Array& array = found->second;
  const void* gap = std::memchr(array.states.get() + array.written, kUnwritten, array.bytes - array.written);
  if (gap == nullptr) {
    arrays_.erase(found);
  } else {
    array.written = static_cast<const std::uint8_t*>(gap) - array.states.get();
  }
}

}  // namespace kernelscope::emulator

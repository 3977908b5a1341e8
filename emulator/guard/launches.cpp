#include "emulator/guard/launches.h"

#include <algorithm>
#include <cstring>

namespace kernelscope::emulator::guard {
namespace {

Word word_at(std::span<const std::byte> arguments, Word offset) {
  Word word = 0;
  if (offset + sizeof(word) <= arguments.size()) std::memcpy(&word, &arguments[offset], sizeof(word));
  return word;
}

}  // namespace

const Array* GuardedLaunch::array_of(Word argument) const {
  const Word bit = argument < 64 * sizeof(Word) ? Word{1} << (argument / sizeof(Word)) : 0;
  const Word pointer = word_at(arguments, argument);
  const Array* found = nullptr;
  for (const Array& array : arrays) {
    if ((array.argument_words & bit) != 0) return &array;
    // A pointer may be just past the end of its array, unless another starts there.
    const Word offset = pointer - array.address;
    if (array.bytes > 0 && (offset < array.bytes || (offset == array.bytes && found == nullptr))) found = &array;
  }
  return found;
}

std::vector<std::byte> GuardedLaunch::extra_parameter() const {
  std::vector<Word> ranges;
  for (const ArgumentCheck& check : kernel->checks) {
    const Array* array = array_of(check.argument);
    const bool can_pass = array != nullptr && array->bytes >= check.bytes && (array->is_writable || !check.writes) &&
                          word_at(arguments, check.argument) % check.alignment == 0;
    ranges.insert(ranges.end(),
                  {can_pass ? array->address - check.first : 0, can_pass ? array->bytes - check.bytes + 1 : 0});
  }
  std::vector<std::byte> bytes;
  for (const std::span<const std::byte> part : {std::as_bytes(std::span(&header, 1)), std::as_bytes(std::span(ranges))})
    bytes.insert(bytes.end(), part.begin(), part.end());
  return bytes;
}

std::vector<Region> GuardedLaunch::regions(Word address) const {
  std::vector<Region> list;
  for (std::uint32_t id = Region::kFirstArray; const Array& array : arrays) {
    const std::uint32_t rights =
        Region::kRead | Region::kGlobal | (array.is_writable ? Region::kWrite | Region::kAtomic : 0);
    if (array.bytes > 0)
      list.push_back({array.address, array.bytes, rights, id, address + ((list.size() + 1) * sizeof(Region))});
    ++id;
  }
  list.push_back({.id = ~0U});  // the end, which is also what lies nearest to a null pointer
  return list;
}

std::vector<const Array*> GuardedLaunch::written(const Guarded& guarded) const {
  std::set<const Array*> found;
  for (const Word argument : kernel->written_arguments) found.insert(array_of(argument));
  for (const int variable : kernel->written_variables)
    found.insert(&arrays.at(arrays.size() - guarded.listed_variables + variable));
  std::vector<const Array*> result;
  for (const Array& array : arrays) {
    if (array.is_writable && array.bytes > 0 && (kernel->writes_anywhere || found.contains(&array)))
      result.push_back(&array);
  }
  return result;
}

}  // namespace kernelscope::emulator::guard

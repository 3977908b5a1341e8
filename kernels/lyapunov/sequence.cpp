#include <algorithm>
#include <string>

#include "kernels/lyapunov/lyapunov.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::lyapunov {
namespace {

[[noreturn]] void refuse(std::string_view text, std::size_t place, const char* why) {
  const auto continues_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
  const std::string character(text.begin() + place,
                              std::find_if_not(text.begin() + place + 1, text.end(), continues_character));
  throw InputError("--sequence has '" + character + "' as character " + std::to_string(place + 1) + "; " + why);
}

}  // namespace

Sequence parse_sequence(std::string_view text) {
  constexpr std::string_view kNames = "ABCDabcd";
  Sequence sequence;
  for (std::size_t place = 0; place < text.size(); ++place) {
    const bool is_digit = text[place] >= '0' && text[place] <= '9';
    const std::size_t name = kNames.find(text[place]);
    if (!is_digit && name == std::string_view::npos) refuse(text, place, "it takes only A to D, and digits");
    if (is_digit && sequence.length == 0) refuse(text, place, "a digit needs a letter before it");
    const int count = is_digit ? text[place] - '0' : 1;
    if (sequence.length + count > kMaxSequenceLength) {
      throw InputError("--sequence is past the limit of " + std::to_string(kMaxSequenceLength) + " letters");
    }
    const auto letter =
        static_cast<std::uint8_t>(is_digit ? sequence.letters.at(sequence.length - 1) : name % kLetters);
    std::fill_n(sequence.letters.begin() + sequence.length, count, letter);
    sequence.length += count;
  }
  if (sequence.length == 0) throw InputError("--sequence is empty; it takes the letters A to D");
  return sequence;
}

}  // namespace kernelscope::lyapunov

// Every parser of the project's own, for the fuzzer and for the tests that hold for them all.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

struct Parser {
  const char* name;
  std::vector<std::string> samples;  // good ones
  /// Returns what it read, written out again. It may throw only InputError.
  std::string (*read)(std::string_view bytes);
};

std::span<const Parser> all_parsers();

std::string upper_case(std::string text);

}  // namespace kernelscope

// libFuzzer's way in. PARSER names the parser, and the corpus starts with its samples.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "app/os/file.h"
#include "tests/support/parsers.h"

namespace {

const kernelscope::Parser& chosen_parser() {
  const char* name = std::getenv("PARSER");
  std::string names;
  for (const kernelscope::Parser& parser : kernelscope::all_parsers()) {
    if (name != nullptr && std::string_view(name) == parser.name) return parser;
    names.append(" ").append(parser.name);
  }
  throw std::invalid_argument("PARSER must be one of" + names);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  for (int number = 0; const std::string& sample : chosen_parser().samples)
    kernelscope::write_file(corpus / std::to_string(number++), sample);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const kernelscope::Parser& parser = chosen_parser();
  try {
    parser.read({reinterpret_cast<const char*>(bytes), size});
  } catch (const kernelscope::InputError&) {  // NOLINT(bugprone-empty-catch): the one right way to fail
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

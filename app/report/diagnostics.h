// A compiler's log, as errors and warnings at their lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

struct Diagnostic {
  bool is_error = true;  // or else it is a warning
  std::string file{};    // empty if it names no line, as with the linker's
  int line = 0;
  std::string message{};
  std::string detail{};  // the lines that explain it, such as the types of a call's arguments

  bool operator==(const Diagnostic&) const = default;
};

/// Reads nvcc's FILE(LINE): and GCC's FILE:LINE:COLUMN: forms. nvcc reads a file once for the GPU and once for the CPU,
/// so what it says twice is listed once.
std::vector<Diagnostic> parse_compiler_log(std::string_view log);

}  // namespace kernelscope

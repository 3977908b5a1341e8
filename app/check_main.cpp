// kernelscope-check: `kernelscope check` alone, for a machine that has no OpenGL or X libraries at all.
#include <string_view>

#include "app/check/check.h"

int main(int argc, char** argv) {
  const std::span<const char* const> arguments = std::span(argv, argc).subspan(1);
  const bool names_command = !arguments.empty() && arguments[0] == std::string_view("check");
  return kernelscope::run_reporting_errors(
      [&] { return kernelscope::check::run(arguments.subspan(names_command ? 1 : 0)); });
}

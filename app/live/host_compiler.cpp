// Compiles a live file for the CPU, with the machine's C++ compiler.
#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "app/live/compiler.h"
#include "app/os/file.h"
#include "app/os/subprocess.h"
#include "app/os/text.h"

namespace kernelscope::live {
namespace {

bool names_toolkit_header(std::string_view line) {
  if (line.find("fatal error") == std::string_view::npos) return false;
  return std::ranges::any_of(
      std::array{"cuda_", "cuda/", "cub/", "cooperative_groups", "curand", "mma.h", "thrust/"},
      [&](const char* name) { return line.find(name, line.find("fatal error")) != std::string_view::npos; });
}

/// Whether a line of the compiler's output is about an intrinsic or an instruction that live_cpu.h does not emulate.
bool names_intrinsic(std::string_view line) {
  return line.find("error: '__") != std::string_view::npos || line.find("identifier '__") != std::string_view::npos ||
         line.find("constraint in 'asm'") != std::string_view::npos;
}

void refuse_if_for_gpu(std::string_view log) {
  for (const std::string_view line : split_lines(log)) {
    const std::string_view place = line.substr(0, line.find(": "));
    if (line.find("error: needs a GPU") != std::string_view::npos) {
      throw Unavailable(
          fmt::format("{}: this needs a GPU: on the CPU, threads cannot share memory or wait for each other", place));
    }
    if (names_toolkit_header(line) || names_intrinsic(line)) {
      throw Unavailable(fmt::format("{}; the CUDA toolkit's headers and most intrinsics need a GPU", line));
    }
  }
}

}  // namespace

Binary compile_for_cpu(const Source& source, const KernelOptions& options) {
  const ScratchFolder scratch;
  const std::filesystem::path unit = scratch.path() / "unit.cpp";
  const std::filesystem::path library = scratch.path() / "unit.so";
  for (const Header& header : built_in_headers()) std::ofstream(scratch.path() / header.name) << header.text;
  write_file(unit, source.translation_unit(options.defines));

  const char* chosen = std::getenv("CXX");
  // Hidden symbols let the library be unloaded.
  Words command{"env",
                "LC_ALL=C",
                chosen != nullptr ? chosen : "c++",
                "-std=c++20",
                "-O2",
                "-shared",
                "-fPIC",
                "-fvisibility=hidden",
                "-nostdinc",
                "-fno-math-errno",
                "-fno-strict-aliasing",
                "-Wno-unknown-pragmas",
                "-Wno-narrowing",
                "-Werror=return-type",
                "-Wl,-z,defs",
                "-I" + scratch.path().string(),
                "-o",
                library};
  if (!source.is_example()) command.push_back("-I" + source.path.parent_path().string());
  // Not -ffast-math, which would change the rounding of this whole process when the library is loaded.
  if (options.fast_math) {
    command.insert(command.end(),
                   {"-fassociative-math", "-freciprocal-math", "-fno-signed-zeros", "-fno-trapping-math"});
  }

  command.push_back(unit);

  Subprocess compiler(command);
  const int status = compiler.wait();
  constexpr int kNotFound = 127;
  if (status == kNotFound) throw Unavailable("live needs a C++ compiler to run on the CPU; install g++, or set CXX");
  if (status == 0) return {read_file(library, kGibibyte), compiler.err(), {}};
  refuse_if_for_gpu(compiler.err());
  throw CompileError(compiler.err());
}

}  // namespace kernelscope::live

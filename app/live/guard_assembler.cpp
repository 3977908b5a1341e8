// Guards a compiled live file, and assembles the result with ptxas. The driver could assemble it too, but one that is
// older than the toolkit refuses its PTX.
#include <fmt/core.h>

#include <fstream>

#include "app/live/compiler.h"
#include "app/os/file.h"
#include "app/os/subprocess.h"
#include "app/os/text.h"

namespace kernelscope::live {
namespace {

emulator::guard::Guarded guarded_copy_of(const Binary& binary) {
  std::map<std::string, int> registers{{kDeclareEntry, 0}, {kPlanEntry, 0}};
  for (const CompiledKernel& kernel : binary.kernels) registers[kernel.symbol] = kernel.registers;
  try {
    return emulator::guard::guard(binary.ptx, parse_ptx(binary.ptx, binary.built_in_files), registers);
  } catch (const emulator::Unsupported& error) {
    throw Unavailable(fmt::format("the guard cannot read this file's PTX: {}", error.what()));
  }
}

/// ptxas reports "Function properties for NAME", and on the next line "N bytes stack frame".
void read_frame_sizes(std::string_view log, Binary& binary) {
  const std::vector<std::string_view> lines = split_lines(log);
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (lines[i].find("bytes stack frame") == std::string_view::npos) continue;
    const std::string_view name = lines[i - 1].substr(lines[i - 1].rfind(' ') + 1);
    const bool is_kernel = log.find(fmt::format("entry function '{}'", name)) != std::string_view::npos;
    int& largest = is_kernel ? binary.kernel_frame_bytes : binary.function_frame_bytes;
    largest = std::max(largest, std::stoi(std::string(lines[i])));
  }
}

}  // namespace

Binary with_guard(Binary binary) {
  binary.guarded = std::make_shared<const emulator::guard::Guarded>(guarded_copy_of(binary));
  for (const auto& [where, opcode] : binary.guarded->unchecked)
    binary.warnings += fmt::format("{}:{}: warning: the guard cannot check '{}'\n", where.file, where.line, opcode);
  const ScratchFolder scratch;
  const std::filesystem::path ptx = scratch.path() / "guarded.ptx";
  const std::filesystem::path cubin = scratch.path() / "guarded.cubin";
  std::ofstream(ptx) << binary.guarded->ptx;
  Subprocess ptxas({find_ptxas(), fmt::format("--gpu-name=sm_{}", binary.architecture),
                    assembler_keeps_lines(binary.architecture) ? "--generate-line-info" : "--suppress-debug-info",
                    "--verbose", ptx, "--output-file", cubin});
  if (ptxas.wait() != 0) throw Unavailable("ptxas cannot assemble the guarded kernels: " + first_lines(ptxas.err(), 4));
  read_frame_sizes(ptxas.err(), binary);
  binary.image = read_file(cubin, 1024 * kMebibyte);
  return binary;
}

}  // namespace kernelscope::live

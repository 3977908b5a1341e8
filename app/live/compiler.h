// Compiles a live file (the source that the user edits) into code for a GPU or the emulator. These functions are safe
// to call from any thread.
#pragma once

#include <string>
#include <vector>

#include "app/core/setup.h"
#include "app/live/source.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::live {

struct CompiledKernel {
  std::string symbol;
  std::string tag_symbol;
  std::string name;  // as the source spells it
  int spill_bytes = 0;
  int registers = 0;
};

struct Binary {
  std::string image;  // a cubin, which is machine code for a GPU
  std::string ptx;    // what the emulator runs
  std::string warnings;
  std::vector<CompiledKernel> kernels;
  int architecture = 0;
  std::vector<std::string> built_in_files{};  // the prelude, and the source itself if it is an example
};

/// what() is the first error, with its file and line.
class CompileError : public InputError {
 public:
  explicit CompileError(const std::string& whole_log);

  /// The compiler's own output, cut to a readable length.
  std::string log;
};

/// Each throws CompileError, or Unavailable if there is no compiler.
/// With a `header_cache` folder, the toolkit's headers are precompiled into it, which is slower once and quicker after
/// that.
Binary compile(Device device, const Source& source, const KernelOptions& options,
               const std::filesystem::path& header_cache);
/// `architecture` is a compute capability, such as 90 for 9.0. Compiling does not need a GPU.
Binary compile_with_nvrtc(int architecture, const Source& source, const KernelOptions& options,
                          const std::filesystem::path& header_cache = {}, bool optimizes = true);
/// The PTX that -G gives; empty if that fails.
std::string unoptimized_ptx(int architecture, const Source& source, const KernelOptions& options);

}  // namespace kernelscope::live

// Compiles a live file (the source that the user edits) into code for a GPU or the emulator. These functions are safe
// to call from any thread.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/core/setup.h"
#include "app/live/source.h"
#include "emulator/guard/guard.h"
#include "kernels/runtime/device.h"
#include "kernels/runtime/errors.h"

namespace kernelscope::live {

// The prelude's entry points. Each runs in one thread, and takes a pointer to its records.
inline constexpr const char* kDeclareEntry = "ks_declare";
inline constexpr const char* kPlanEntry = "ks_plan";

struct CompiledKernel {
  std::string symbol;
  std::string tag_symbol;
  std::string name;  // as the source spells it
  int spill_bytes = 0;
  int registers = 0;
};

struct Binary {
  std::string image;  // what a GPU loads: a cubin, which is machine code, or else PTX
  std::string ptx;    // what the emulator runs
  std::string warnings;
  std::vector<CompiledKernel> kernels;
  int architecture = 0;
  std::vector<std::string> built_in_files{};  // the prelude, and the source itself if it is an example
  /// Set only for a GPU. `image` then holds each kernel twice: as it was written, and guarded.
  std::shared_ptr<const emulator::guard::Guarded> guarded{};
  // The largest stack frames in `image`.
  int kernel_frame_bytes = 0;
  int function_frame_bytes = 0;
};

/// what() is the first error, with its file and line.
class CompileError : public InputError {
 public:
  explicit CompileError(const std::string& whole_log);

  /// The compiler's own output, cut to a readable length.
  std::string log;
};

/// The compile functions throw CompileError, or Unavailable if there is no compiler.
/// With a `header_cache` folder, the toolkit's headers are precompiled into it, which is slower once and quicker after
/// that.
Binary compile(Device device, const Source& source, const KernelOptions& options,
               const std::filesystem::path& header_cache);
/// Compiles the examples in parallel and caches them, so that compile() finds their code ready.
void compile_examples(Device device, std::span<const std::size_t> examples);
/// `architecture` is a compute capability, such as 90 for 9.0. Compiling does not need a GPU.
Binary compile_with_nvrtc(int architecture, const Source& source, const KernelOptions& options,
                          const std::filesystem::path& header_cache = {}, bool optimizes = true);
/// Adds the guarded copies of its kernels, and assembles it again.
Binary with_guard(Binary binary);
/// The newest architecture that NVRTC knows and whose PTX that card can run.
int known_architecture(int card);
/// CUDA 12.0 crashes if it puts line information into code for Hopper.
bool assembler_keeps_lines(int architecture);
/// The assembler that belongs to NVRTC.
std::filesystem::path find_ptxas();
/// Gives the built-in files their bare names, to which NVRTC has added the working folder.
emulator::ptx::Module parse_ptx(const std::string& ptx, const std::vector<std::string>& built_in_files);
/// Returns the PTX of a debug build (nvcc's -G), or an empty string if that does not compile.
std::string unoptimized_ptx(int architecture, const Source& source, const KernelOptions& options);

}  // namespace kernelscope::live

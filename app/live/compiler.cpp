#include "app/live/compiler.h"

#include <map>
#include <mutex>

#include "app/core/emulation.h"
#include "app/os/text.h"

namespace kernelscope::live {
namespace {

constexpr std::size_t kMaxLogLines = 40;

std::string first_error(std::string_view log) {
  for (const std::string_view line : split_lines(log)) {
    if (line.find("error") != std::string_view::npos && line.find(": ") != std::string_view::npos &&
        line.find(": In ") == std::string_view::npos && !line.starts_with(' ')) {
      return std::string(line);
    }
  }
  return "the compiler failed: " + std::string(take_until(log, "\n"));
}

Binary compile_anew(Device device, const Source& source, const KernelOptions& options,
                    const std::filesystem::path& header_cache) {
  const int architecture =
      device.is_gpu() ? (10 * device.info().major) + device.info().minor : emulator_options().settings().architecture;
  try {
    return compile_with_nvrtc(architecture, source, options, header_cache);
  } catch (const CompileError& error) {
    if (source.text.find(" main(") == std::string::npos) throw;
    throw CompileError("error: this file has a main(), so run it with 'kernelscope check FILE'\n" + error.log);
  }
}

}  // namespace

CompileError::CompileError(const std::string& whole_log)
    : InputError(first_error(whole_log)), log(first_lines(whole_log, kMaxLogLines)) {}

std::string unoptimized_ptx(int architecture, const Source& source, const KernelOptions& options) {
  try {
    return compile_with_nvrtc(architecture, source, options, {}, false).ptx;
  } catch (const std::runtime_error&) {
    return {};
  }
}

Binary compile(Device device, const Source& source, const KernelOptions& options,
               const std::filesystem::path& header_cache) {
  if (!source.is_example() || !options.defines.empty() || options.fast_math)
    return compile_anew(device, source, options, header_cache);
  // An example cannot change, so switching back to the demo need not wait for the compiler.
  static std::mutex mutex;
  static std::map<std::string, Binary> examples;
  const std::string key = source.path.string() + device.name();
  if (const std::scoped_lock lock(mutex); examples.contains(key)) return examples.at(key);
  Binary binary = compile_anew(device, source, options, {});
  const std::scoped_lock lock(mutex);
  return examples[key] = std::move(binary);
}

}  // namespace kernelscope::live

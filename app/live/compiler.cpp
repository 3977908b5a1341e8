#include "app/live/compiler.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>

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

Binary compile_uncached(Device device, const Source& source, const KernelOptions& options,
                        const std::filesystem::path& header_cache) {
  const int architecture =
      device.is_gpu() ? (10 * device.info().major) + device.info().minor : emulator_options().settings().architecture;
  try {
    Binary binary = compile_with_nvrtc(known_architecture(architecture), source, options, header_cache);
    if (device.is_gpu()) binary = with_guard(std::move(binary));
    // Machine code runs only within its own generation. The driver of a later card can assemble the PTX itself.
    if (device.is_gpu() && binary.architecture / 10 != architecture / 10) binary.image = binary.guarded->ptx;
    binary.architecture = architecture;
    return binary;
  } catch (const CompileError& error) {
    if (source.text.find(" main(") == std::string::npos) throw;
    throw CompileError("error: this file has a main(), so run it with 'kernelscope check FILE'\n" + error.log);
  }
}

}  // namespace

CompileError::CompileError(const std::string& whole_log)
    : InputError(first_error(whole_log)), log(first_lines(whole_log, kMaxLogLines)) {}

emulator::ptx::Module parse_ptx(const std::string& ptx, const std::vector<std::string>& built_in_files) {
  emulator::ptx::Module module = emulator::ptx::parse(ptx);
  for (auto& [number, file] : module.files) {
    const std::string name = std::filesystem::path(file).filename();
    if (std::ranges::count(built_in_files, name) > 0) file = name;
  }
  return module;
}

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
    return compile_uncached(device, source, options, header_cache);
  // An example cannot change, so switching back to the demo need not wait for the compiler.
  static std::mutex mutex;
  static std::map<std::string, Binary> examples;
  const std::string key = source.path.string() + device.name();
  if (const std::scoped_lock lock(mutex); examples.contains(key)) return examples.at(key);
  Binary binary = compile_uncached(device, source, options, {});
  const std::scoped_lock lock(mutex);
  return examples[key] = std::move(binary);
}

void compile_examples(Device device, std::span<const std::size_t> examples) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < examples.size(); i = next++) {
      try {
        compile(device, example_source(examples[i]), {}, {});
      } catch (const std::exception&) {
        return;  // whoever needs the example meets the same error, and reports it
      }
    }
  };
  std::vector<std::jthread> workers(std::min<std::size_t>(cpu_threads(), examples.size()));
  for (std::jthread& worker : workers) worker = std::jthread(work);
}

}  // namespace kernelscope::live

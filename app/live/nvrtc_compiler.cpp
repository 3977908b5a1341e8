// Compiles a live file with NVRTC, NVIDIA's run-time compiler. The library is loaded on first use, so that
// the program can start on a machine that lacks it.
#include "app/live/compiler.h"

#if KERNELSCOPE_CUDA
#include <cuda_runtime_api.h>
#include <cxxabi.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "app/os/shared_library.h"
#include "app/os/subprocess.h"
#include "app/os/text.h"
#include "app/os/toolkit.h"
#include "emulator/ptx/module.h"

#define KS_NVRTC(function) nvrtc().find<decltype(function)>(#function)

namespace kernelscope::live {
namespace {

namespace fs = std::filesystem;

const SharedLibrary& nvrtc() {
  static const SharedLibrary& library =
      *new SharedLibrary(open_nvrtc(CUDART_VERSION / 1000));  // never unloaded: it has exit handlers
  return library;
}

std::pair<int, int> nvrtc_version() {
  std::pair version(0, 0);
  KS_NVRTC(nvrtcVersion)(&version.first, &version.second);
  return version;
}

fs::path nvrtc_folder() { return fs::canonical(SharedLibrary::file_of(KS_NVRTC(nvrtcVersion))).parent_path(); }

/// A header's path goes into the line information too, where ptxas cannot read a double quote.
fs::path path_without_quotes(const fs::path& folder, const ScratchFolder& scratch) {
  if (folder.string().find_first_of("\"\\\n") == std::string::npos) return folder;
  fs::create_directory_symlink(folder, scratch.path() / "folder");
  return scratch.path() / "folder";
}

Words flags_for(int architecture, const fs::path& own_headers, const KernelOptions& options, bool optimizes) {
  // This asks for machine code (a cubin) rather than PTX, because a driver older than the toolkit could not load the
  // PTX.
  Words flags{fmt::format("--gpu-architecture={}_{}", optimizes ? "sm" : "compute", architecture),
              "--std=c++20",
              optimizes ? "--generate-line-info" : "--device-debug",
              "--device-as-default-execution-space",
              "--ptxas-options=--verbose",
              "--diag-suppress=47"};                                          // libcu++ defines NAN and the like again
  if (nvrtc_version() >= std::pair(12, 9)) flags.emplace_back("--no-cache");  // a hit would not report spills
  if (!assembler_keeps_lines(architecture)) flags.emplace_back("--ptxas-options=--suppress-debug-info");
  if (!own_headers.empty()) flags.push_back("--include-path=" + own_headers.string());
  const fs::path libraries = nvrtc_folder();
  for (const fs::path& headers : {libraries / "../include", libraries / "../../include"}) {
    if (!fs::exists(headers / "cuda_fp16.h")) continue;
    flags.insert(flags.end(), {"--include-path=" + headers.string(), "--include-path=" + (headers / "cccl").string()});
    break;
  }
  if (options.fast_math) flags.emplace_back("--use_fast_math");
  // NVRTC defines assert before it reads any source.
  const auto is_ndebug = [](std::string_view define) { return define.substr(0, define.find('=')) == "NDEBUG"; };
  if (std::ranges::any_of(options.defines, is_ndebug)) flags.emplace_back("--define-macro=NDEBUG");
  return flags;
}

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                         std::free);
  return text ? text.get() : symbol;
}

/// The word that follows each `marker`.
Words words_after(std::string_view text, std::string_view marker) {
  Words words;
  for (std::size_t at = text.find(marker); at != std::string_view::npos; at = text.find(marker, at)) {
    at += marker.size();
    words.emplace_back(text.substr(at, text.find_first_of("(; \n", at) - at));
  }
  return words;
}

std::vector<CompiledKernel> launched_kernels(std::string_view ptx, std::string_view log) {
  const Words variables = words_after(ptx, ".global .align 1 .u8 ");
  std::vector<CompiledKernel> kernels;
  for (const std::string& symbol : words_after(ptx, ".entry ")) {
    const std::string signature = demangled(symbol);
    const auto tag = std::ranges::find_if(variables, [&](const std::string& variable) {
      return demangled(variable).ends_with("kernel_tag<" + signature + ">");
    });
    if (tag == variables.end()) continue;
    const std::string_view about = log.substr(std::min(log.find("properties for " + symbol + "\n"), log.size()));
    const auto number_after = [&](std::string_view marker) {
      const Words words = words_after(about, marker);
      return words.empty() ? 0 : std::stoi(words.front());
    };
    kernels.push_back(
        {symbol, *tag, emulator::ptx::source_name(symbol), number_after("stack frame, "), number_after(": Used ")});
  }
  return kernels;
}

/// Removes ptxas's statistics from the log, and rewrites FILE(LINE) as FILE:LINE, which editors and terminals can
/// follow.
std::string diagnostics_in(std::string_view log) {
  std::string kept;
  for (const std::string_view view : split_lines(log)) {
    if (view.empty() || view.starts_with("ptxas info") || view.starts_with("Remark:") ||
        view.find("bytes stack frame") != std::string_view::npos) {
      continue;
    }
    std::string line(view);
    const std::size_t close = line.find("): ");
    const std::size_t open = close == std::string::npos ? close : line.find_last_not_of("0123456789", close - 1);
    if (open != std::string::npos && open + 1 < close && line[open] == '(') line.erase(close, 1)[open] = ':';
    kept += line + '\n';
  }
  return kept;
}

std::vector<const char*> pointers_to(const auto& strings, auto text_of) {
  std::vector<const char*> pointers(strings.size());
  std::ranges::transform(strings, pointers.begin(),
                         [&](const auto& each) { return std::invoke(text_of, each).c_str(); });
  return pointers;
}

}  // namespace

int known_architecture(int card) {
  int count = 0;
  KS_NVRTC(nvrtcGetNumSupportedArchs)(&count);
  std::vector<int> known(count);
  KS_NVRTC(nvrtcGetSupportedArchs)(known.data());
  std::erase_if(known, [&](int architecture) { return architecture > card; });
  return known.empty() ? card : std::ranges::max(known);
}

bool assembler_keeps_lines(int architecture) { return architecture != 90 || nvrtc_version() != std::pair(12, 0); }

fs::path find_ptxas() {
  // The library is in lib or lib64, in Debian's lib/ARCHITECTURE, or in NVIDIA's targets/ARCHITECTURE/lib.
  for (const char* relative : {"../bin/ptxas", "../../bin/ptxas", "../../../bin/ptxas"}) {
    if (is_installed(nvrtc_folder() / relative)) return nvrtc_folder() / relative;
  }
  return fs::canonical(find_nvcc()).replace_filename("ptxas");
}

Binary compile_with_nvrtc(int architecture, const Source& source, const KernelOptions& options,
                          const fs::path& header_cache, bool optimizes) {
  std::vector<Header> headers = built_in_headers();
  Words built_in_files(source.is_example() ? 1 : 0, source.path);
  std::ranges::transform(headers, std::back_inserter(built_in_files), &Header::name);
  std::ranges::move(headers_without_bom(source), std::back_inserter(headers));
  const ScratchFolder scratch;
  Words flags = flags_for(architecture, path_without_quotes(source.path.parent_path(), scratch), options, optimizes);
  const auto check = [](nvrtcResult result) {
    if (result != NVRTC_SUCCESS) throw Unavailable(fmt::format("NVRTC says {}", KS_NVRTC(nvrtcGetErrorString)(result)));
  };
  std::string unit = source.translation_unit(options.defines);
  // A --define might configure those headers, and has to come before them.
  if (!header_cache.empty() && options.defines.empty() && nvrtc_version() >= std::pair(12, 8) &&
      !source.opening_includes().empty()) {
    // NVRTC precompiles whatever comes before the first declaration.
    unit.insert(0, fmt::format("#include \"live.h\"\n{}namespace ks_values {{}}\n", source.opening_includes()));
    // The warning says only that the #line directives after that point are not precompiled.
    flags.insert(flags.end(),
                 {"--pch", "--pch-messages=false", "--diag-suppress=20283", "--pch-dir=" + header_cache.string()});
  }
  std::ranges::replace(unit, '\xFF', '?');  // NVRTC takes it for the end of the file
  nvrtcProgram program = nullptr;
  check(KS_NVRTC(nvrtcCreateProgram)(&program, unit.c_str(), "live.cu", static_cast<int>(headers.size()),
                                     pointers_to(headers, &Header::text).data(),
                                     pointers_to(headers, &Header::name).data()));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, KS_NVRTC(nvrtcDestroyProgram));
  const auto fetch = [&](auto get_size, auto get) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
  };

  const nvrtcResult result = KS_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(flags.size()),
                                                           pointers_to(flags, std::identity()).data());
  std::string log = fetch(KS_NVRTC(nvrtcGetProgramLogSize), KS_NVRTC(nvrtcGetProgramLog));
  std::erase(log, '\0');
  if (result == NVRTC_ERROR_COMPILATION) throw CompileError(diagnostics_in(log));
  if (result != NVRTC_SUCCESS) throw Unavailable("NVRTC cannot compile for this GPU: " + first_lines(log, 2));
  const std::string ptx = fetch(KS_NVRTC(nvrtcGetPTXSize), KS_NVRTC(nvrtcGetPTX));
  if (!optimizes) return {.ptx = ptx};
  return {fetch(KS_NVRTC(nvrtcGetCUBINSize), KS_NVRTC(nvrtcGetCUBIN)),
          ptx,
          diagnostics_in(log),
          launched_kernels(ptx, log),
          architecture,
          built_in_files};
}

}  // namespace kernelscope::live
#else
namespace kernelscope::live {

int known_architecture(int card) { return card; }
bool assembler_keeps_lines(int /*architecture*/) { return true; }
std::filesystem::path find_ptxas() { throw Unavailable(cuda_inventory().why_none); }

Binary compile_with_nvrtc(int /*architecture*/, const Source& /*source*/, const KernelOptions& /*options*/,
                          const std::filesystem::path& /*header_cache*/, bool /*optimizes*/) {
  throw Unavailable("live needs NVIDIA's compiler, and " + cuda_inventory().why_none);
}

}  // namespace kernelscope::live
#endif

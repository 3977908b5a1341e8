// nvcc starts its own tools through a shell, and splits many options at commas. So a user's path or macro that has
// special characters never goes on its command line: a symlink or a file in the scratch folder is passed instead.
#include "app/check/nvcc.h"

#include <fmt/core.h>

#include <deque>
#include <map>

#include "app/os/file.h"
#include "app/os/signals.h"
#include "app/os/source_watch.h"
#include "app/os/text.h"
#include "emulator/machine/workers.h"

namespace kernelscope::check {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxCompileSeconds = 600;

bool is_shell_safe(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+./=").find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

std::string language_of(const fs::path& file) {
  const std::string kind = extension_of(file);
  if (kind == ".c") return "c";
  return kind == ".cpp" || kind == ".cc" || kind == ".cxx" ? "c++" : "cu";
}

/// The files that a makefile's first rule lists. nvcc and ld write one a line, and nvcc puts a backslash before a
/// space.
std::vector<fs::path> prerequisites_in(const fs::path& makefile) {
  const std::string text = read_file(makefile, kGibibyte);
  const std::size_t start = text.find(": ") + 2;
  std::vector<fs::path> files;
  for (std::string_view line : split_lines(std::string_view(text).substr(start, text.find("\n\n") - start))) {
    if (line.ends_with('\\')) line.remove_suffix(std::min<std::size_t>(line.size(), 2));
    std::string name(line.substr(std::min(line.find_first_not_of(' '), line.size())));
    for (std::size_t at = 0; (at = name.find("\\ ", at)) != std::string::npos;) name.erase(at, 1);
    if (!name.empty()) files.push_back(fs::absolute(name));
  }
  return files;
}

/// CUDA's other libraries, and the driver's own interface, run only on a real GPU.
void refuse_missing_functions(std::string_view log) {
  for (const std::string_view line : split_lines(log)) {
    const std::size_t at = line.find("ndefined reference to ");
    if (at == std::string_view::npos) continue;
    std::string_view rest = line.substr(std::min(line.find_first_of("`'", at) + 1, line.size()));
    const std::string_view name = take_until(rest, "'");
    const auto has_prefix = [&](std::string_view prefix) {
      return name.starts_with(prefix) && name.size() > prefix.size() && std::isupper(name[prefix.size()]) != 0;
    };
    // A user's own function may start so too, but then the linker spells out its arguments.
    if (name.ends_with(')') ||
        std::ranges::none_of(std::array{"cuda", "__cuda", "cu", "cublas", "cublasLt", "cufft", "curand", "cusparse",
                                        "cusolver", "cudnn", "nvrtc", "nccl"},
                             has_prefix))
      continue;
    std::string_view place = line.substr(0, at - 1);
    if (place.find("ld: ") != std::string_view::npos) place.remove_prefix(place.find("ld: ") + 4);
    throw Unavailable(
        fmt::format("{}the emulator lacks the function {}", place.starts_with("nvlink") ? "" : place, name));
  }
}

/// One run of nvcc. The tools that it starts end with it, and their temporary files lie in `folder`.
class Compiler : public Subprocess {
 public:
  // LC_ALL is for the messages that are looked for in the log.
  Compiler(const Words& command, const fs::path& folder)
      : Subprocess(command, Output::kKept, Group::kItsOwn, {"LC_ALL=C", "TMPDIR=" + folder.string()}) {}
  ~Compiler() { kill(); }
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;

  [[nodiscard]] bool succeeds() { return ends_within(kMaxCompileSeconds) && wait() == 0; }
  [[nodiscard]] std::string log() {
    const std::string timeout_message = fmt::format("error: the compiler was stopped after {} s\n", kMaxCompileSeconds);
    return out() + err() + (is_running() ? timeout_message : "");
  }

 private:
  AtStop stop_{[this] { kill(); }};
};

/// Every nvcc of CUDA 12 supports architectures up to Hopper. A later one that this nvcc lacks is compiled as Hopper.
int known_architecture(const Toolchain& toolchain) {
  constexpr int kHopper = 90;
  if (toolchain.architecture <= kHopper) return toolchain.architecture;
  Subprocess list({toolchain.nvcc, "--list-gpu-arch"});
  list.wait();
  const bool is_known = list.out().find(fmt::format("compute_{}\n", toolchain.architecture)) != std::string::npos;
  return is_known ? toolchain.architecture : kHopper;
}

class Compilation {
 public:
  Compilation(const Options& options, const Toolchain& toolchain, fs::path folder)
      : options_(&options), toolchain_(&toolchain), folder_(std::move(folder)) {}

  Compiled run() {
    Words common{toolchain_->nvcc, fmt::format("-arch=sm_{}", known_architecture(*toolchain_)), "-lineinfo",
                 "-Xfatbin=-compress=false", "-Xcompiler=-g1"};
    append(common, users_flags());
    Words link = common;
    append(common, preprocessor_flags());
    std::deque<Compiler> compilers;
    for (std::size_t i = 0; i < options_->files.size(); ++i) {
      if (std::ssize(compilers) == emulator::host_cores()) finish_first(compilers);
      Words command = common;
      link.push_back(folder_ / fmt::format("{}.o", i));
      append(command, source_flags(i));
      if (options_->emulator.checks && language_of(options_->files[i]) == "cu") start_unoptimized(command, i);
      append(command, {"-c", "-o", link.back(), "-MD", "-MF", folder_ / fmt::format("{}.d", i)});
      compilers.emplace_back(command, folder_);
    }
    while (!compilers.empty()) finish_first(compilers);
    link_program(link);
    for (auto& [ptx, compiler] : unoptimized_) {
      if (compiler.succeeds()) result_.unoptimized.push_back(ptx);
    }
    list_inputs();
    result_.warnings = with_real_folders(result_.warnings, result_.folder_links);
    return result_;
  }

 private:
  /// The optimizer drops a read of what nothing wrote, and merges barriers, so the checks also want code without it.
  /// They can do without, so it does not matter if this compilation fails.
  void start_unoptimized(Words command, std::size_t index) {
    const fs::path ptx = folder_ / fmt::format("{}.ptx", index);
    append(command, {"-G", "-ptx", "-o", ptx});
    unoptimized_.try_emplace(ptx, command, folder_);
  }

  void list_inputs() {
    std::vector<fs::path> folders(options_->include_folders.begin(), options_->include_folders.end());
    std::vector<fs::path> read = prerequisites_in(folder_ / "link.d");
    for (std::size_t i = 0; const fs::path& file : options_->files) {
      std::ranges::copy(prerequisites_in(folder_ / fmt::format("{}.d", i++)), std::back_inserter(read));
      result_.inputs.push_back(fs::absolute(file));
      folders.push_back(fs::absolute(file).parent_path());
    }
    for (fs::path& file : read) {
      // The scratch folder holds only links, and what is made from the options and the files.
      if (file.parent_path() == folder_) continue;
      if (file.string().starts_with(folder_.string())) file = fs::weakly_canonical(file);
      result_.inputs.push_back(file);
      add_shadowing_paths(file, folders);
    }
  }

  /// Lists as inputs the paths in the other include folders where a new header of the same name could shadow this one.
  void add_shadowing_paths(const fs::path& header, const std::vector<fs::path>& folders) {
    for (const fs::path& folder : folders) {
      const fs::path name = header.lexically_normal().lexically_relative(fs::absolute(folder).lexically_normal());
      if (name.empty() || *name.begin() == "..") continue;
      for (const fs::path& other : folders) result_.inputs.push_back(fs::absolute(other / name));
    }
  }

  [[nodiscard]] Words users_flags() const {
    for (const std::string& flag : options_->nvcc_flags) {
      const auto starts = [&](const char* start) { return flag.starts_with(start); };
      if (std::ranges::any_of(std::array{"-arch", "--gpu-arch", "-gencode", "--generate-code", "-code"}, starts))
        throw InputError("choose the card with --arch=sm_XY, and not with a flag for nvcc");
      if (std::ranges::any_of(std::array{"-lcu", "-lnpp", "-lnv", "-lnccl"}, starts) && !starts("-lcudart") &&
          !starts("-lcudadevrt"))
        throw Unavailable(fmt::format("the emulator lacks the library {}, which needs a real GPU", flag.substr(2)));
    }
    Words flags = options_->nvcc_flags;
    std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-lcuda"); });
    return flags;
  }

  fs::path shell_safe_path(const fs::path& path) {
    if (is_shell_safe(path.string()) && !path.string().starts_with('-')) return path;
    const fs::path link = folder_ / fmt::format("link-{}", result_.folder_links.size());
    fs::create_symlink(fs::absolute(path), link);
    result_.folder_links.push_back({link, fs::absolute(path)});
    return link;
  }

  Words preprocessor_flags() {
    Words flags;
    for (const std::string& folder : options_->include_folders) append(flags, {"-I", shell_safe_path(folder)});
    std::string macros;
    for (std::string_view define : options_->defines) {
      if (is_shell_safe(define)) {
        flags.push_back(fmt::format("-D{}", define));
      } else {
        const std::string_view name = take_until(define, "=");
        macros += fmt::format("#define {} {}\n\n", name, define);
      }
    }
    if (macros.empty()) return flags;
    write_file(folder_ / "defines.h", macros);
    append(flags, {"-include", folder_ / "defines.h"});
    return flags;
  }

  Words source_flags(std::size_t index) {
    const fs::path& file = options_->files[index];
    std::string text = read_file(file, kMaxSourceBytes);
    if (text.find('\0') != std::string::npos) throw InputError(about_file(file, "is not source code in UTF-8"));
    Words flags{"-x", language_of(file)};
    if (is_shell_safe(fs::absolute(file).string())) {
      flags.push_back(file.string().starts_with('-') ? "." / file : file);
      return flags;
    }
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    const fs::path copy = folder_ / fmt::format("source-{}.cu", index);
    write_file(copy, line_directive(fs::absolute(file)) + text);
    append(flags, {"-I", shell_safe_path(fs::absolute(file).parent_path()), copy});
    return flags;
  }

  void finish_first(std::deque<Compiler>& compilers) {
    const bool has_compiled = compilers.front().succeeds();
    result_.warnings += compilers.front().log();
    compilers.pop_front();
    if (has_compiled) return;
    if (result_.warnings.find("Unresolved extern function") != std::string::npos)
      result_.warnings += "A kernel that calls a device function in another file needs --nvcc=-rdc=true.\n";
    throw CompileFailure(with_real_folders(result_.warnings, result_.folder_links));
  }

  void link_program(Words command) {
    result_.program = folder_ / "program";
    // With no runtime at all, nvcc would not link device code between files. So the emulator takes the runtime's name.
    fs::create_symlink(toolchain_->runtime, folder_ / "libcudart.so");
    append(command, {"-Xlinker=--dependency-file=" + (folder_ / "link.d").string(), "-cudart=shared", "-L", folder_,
                     "-o", result_.program});
    const auto links_device_code = [](const std::string& flag) {
      return flag.find("rdc") != std::string::npos || flag.find("relocatable") != std::string::npos;
    };
    if (std::ranges::none_of(options_->nvcc_flags, links_device_code)) {
      append(command, {"-nodlink", "-cudadevrt=none"});
    } else if (const fs::path lib = toolchain_->nvcc.parent_path() / "../lib"; fs::exists(lib / "libcudadevrt.a")) {
      // NVIDIA's Python packages put the library here, but their nvcc looks in lib64.
      append(command, {"-L", shell_safe_path(lib)});
    }
    Compiler linker(command, folder_);
    if (linker.succeeds()) return;
    std::string log = linker.log();
    refuse_missing_functions(log);
    if (log.find("undefined reference to `main'") != std::string::npos)
      log =
          "error: the program has no main(). A file with shade() or plan() runs with 'kernelscope live --file=FILE'.\n";
    throw CompileFailure(with_real_folders(result_.warnings + log, result_.folder_links));
  }

  const Options* options_;
  const Toolchain* toolchain_;
  fs::path folder_;
  std::map<fs::path, Compiler> unoptimized_;
  Compiled result_;
};

}  // namespace

std::string with_real_folders(std::string text, std::span<const FolderLink> folder_links) {
  for (const auto& [link, folder] : folder_links) {
    const std::string from = link / "";
    const std::string to = folder / "";
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
  }
  return text;
}

Compiled compile(const Options& options, const Toolchain& toolchain, const ScratchFolder& scratch) {
  return Compilation(options, toolchain, scratch.path()).run();
}

}  // namespace kernelscope::check

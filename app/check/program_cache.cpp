#include "app/check/program_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "app/os/file.h"
#include "app/os/signals.h"
#include "app/os/toolkit.h"

namespace kernelscope::check {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxPrograms = 200;

/// When the file last changed, in nanoseconds; 0 if it is missing. Unlike the time of modification, no tool can set
/// this back.
std::int64_t changed_at(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? (status.st_ctim.tv_sec * 1'000'000'000) + status.st_ctim.tv_nsec : 0;
}

/// Combines the change time with the inode, so that it also changes when a symlink is pointed at another file.
std::int64_t stamp_of(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? changed_at(file) ^ static_cast<std::int64_t>(status.st_ino << 32U) : 0;
}

std::string key_of(const Options& options, const Toolchain& toolchain) {
  std::ostringstream key;
  key << fs::current_path() << toolchain.nvcc << toolchain.runtime << toolchain.architecture;
  for (const fs::path& file : options.files) key << file;
  for (const Words* words : {&options.include_folders, &options.defines, &options.nvcc_flags}) {
    key << ';';
    for (const std::string& word : *words) key << std::quoted(word);
  }
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "CPLUS_INCLUDE_PATH", "NVCC_CCBIN",
                               "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS"})
    key << std::quoted(environment_variable(variable));
  return key.str();
}

/// The record has the key, the compiler's warnings, the folder links, and then each input with its stamp.
std::optional<CachedProgram> read_if_current(const fs::path& record, const std::string& key, CachedProgram program) {
  std::ifstream text(record);
  std::string stored_key;
  std::size_t links = 0;
  if (!(text >> std::quoted(stored_key) >> std::quoted(program.warnings) >> links) || stored_key != key)
    return std::nullopt;
  for (FolderLink each; program.folder_links.size() < links && text >> each.link >> each.folder;)
    program.folder_links.push_back(each);
  std::int64_t time = 0;
  for (fs::path file; text >> file >> time;) {
    if (stamp_of(file) != time) return std::nullopt;
  }
  return program;
}

void remove_oldest(const fs::path& programs) {
  std::error_code ignored;  // another run may be tidying up too
  std::vector<fs::path> entries(fs::directory_iterator(programs, ignored), fs::directory_iterator());
  if (entries.size() <= kMaxPrograms) return;
  fs::remove_all(*std::ranges::min_element(entries, {}, changed_at), ignored);
}

}  // namespace

CachedProgram compiled_program(const Options& options, const Toolchain& toolchain) {
  const std::string key = key_of(options, toolchain);
  const fs::path folder = cache_folder() / "programs" / fmt::format("{:016x}", std::hash<std::string>()(key));
  // Programs often find their data by their own name.
  const fs::path program = folder / "bin" / options.files.front().stem();
  const fs::path record = folder / "record";
  const fs::path unoptimized = folder / "unoptimized";
  require_folder(program.parent_path());
  const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  flock(lock.number(), LOCK_EX);
  const std::optional<CachedProgram> cached = read_if_current(record, key, {program, unoptimized});
  if (cached && (!options.emulator.checks || fs::exists(unoptimized))) return *cached;

  fs::remove(record);
  fs::remove_all(unoptimized);
  const ScratchFolder scratch;
  const AtStop stop([&] { scratch.remove(); });
  const std::int64_t started_at = changed_at(scratch.path());
  Compiled compiled = compile(options, toolchain, scratch);
  write_file(program, read_file(compiled.program, kGibibyte));
  fs::permissions(program, fs::perms::owner_all);
  if (options.emulator.checks) require_folder(unoptimized);
  for (const fs::path& ptx : compiled.unoptimized) write_file(unoptimized / ptx.filename(), read_file(ptx, kGibibyte));
  compiled.inputs.insert(compiled.inputs.end(), {toolchain.nvcc, toolchain.runtime});
  std::ostringstream text;
  text << std::quoted(key) << std::quoted(compiled.warnings) << compiled.folder_links.size();
  for (const auto& [link, real_folder] : compiled.folder_links) text << link << real_folder;
  text << '\n' << program << ' ' << stamp_of(program) << '\n';
  // The compiler may have read a file before or after a save that came while it ran, so such a file never counts as
  // current.
  for (const fs::path& file : compiled.inputs)
    text << file << ' ' << (changed_at(file) <= started_at ? stamp_of(file) : -1) << '\n';
  write_file(record, text.str());
  remove_oldest(folder.parent_path());
  return {program, unoptimized, compiled.warnings, compiled.folder_links};
}

}  // namespace kernelscope::check

#include "app/report/sources.h"

#include <set>

#include "app/os/file.h"
#include "app/os/source_watch.h"
#include "app/os/text.h"

namespace kernelscope {

bool is_users_file(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!file.is_absolute() || !std::filesystem::is_regular_file(file, ignored)) return false;
  const std::string name = file.lexically_normal();
  if (name.starts_with("/usr/include/") || name.starts_with("/usr/lib/") ||
      name.find("/include/c++/") != std::string::npos)
    return false;
  // Wherever a toolkit is installed, all its headers lie in or below the folder of this one.
  for (auto folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (std::filesystem::exists(folder / "crt/host_runtime.h", ignored)) return false;
  }
  return true;
}

const SourceFile* find_source(const Inspection& inspection, const std::filesystem::path& file) {
  const auto found = std::ranges::find(inspection.files, file, &SourceFile::path);
  return found == inspection.files.end() ? nullptr : &*found;
}

void add_source(Inspection& inspection, const std::filesystem::path& file) {
  if (find_source(inspection, file) != nullptr || !is_users_file(file)) return;
  try {
    inspection.files.push_back({file, read_file(file, kMaxSourceBytes)});
  } catch (const InputError&) {
    return;  // its lines are named all the same, and only not quoted
  }
}

void add_named_sources(Inspection& inspection) {
  std::set<std::string> files;
  for (const emulator::Finding& finding : inspection.results.findings)
    files.insert({finding.file, finding.other.file, finding.allocation.file});
  for (const emulator::KernelProfile& kernel : inspection.results.kernels) {
    for (const emulator::LineProfile& line : kernel.lines) files.insert(line.file);
  }
  for (const std::string& file : files) add_source(inspection, file);
}

std::optional<std::string_view> source_line(const Inspection& inspection, const std::string& file, int line) {
  const SourceFile* source = find_source(inspection, file);
  std::string_view rest = source != nullptr ? without_byte_order_mark(source->text) : "";
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view text = take_text_line(rest);
    if (number == line) return text;
  }
  return std::nullopt;
}

}  // namespace kernelscope

#include "app/os/source_watch.h"

#include <sys/stat.h>

#include <algorithm>

#include "app/os/file.h"

namespace kernelscope {
namespace {

constexpr auto kDebounceTime = std::chrono::milliseconds(25);
constexpr std::size_t kMaxFiles = 512;

/// The compiler will say what is wrong with a file that cannot be read.
std::string text_or_empty(const std::filesystem::path& file) {
  std::error_code ignored;
  try {
    return std::filesystem::is_regular_file(file, ignored) ? read_file(file, kMaxSourceBytes) : "";
  } catch (const InputError&) {
    return "";
  }
}

std::vector<std::string> included_names(std::string_view text) {
  constexpr std::string_view kDirective = "include";
  constexpr std::size_t kMaxNameLength = 1024;
  std::vector<std::string> names;
  for (std::size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    std::string_view rest = text.substr(at + 1, kMaxNameLength);
    const auto skip_blanks = [&rest] { rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size())); };
    skip_blanks();
    if (!rest.starts_with(kDirective)) continue;
    rest.remove_prefix(kDirective.size());
    skip_blanks();
    if (rest.starts_with('"') || rest.starts_with('<')) {
      names.emplace_back(rest.substr(1, rest.find_first_of("\">\r\n", 1) - 1));
    }
  }
  return names;
}

}  // namespace

std::vector<Inclusion> inclusions_of(const std::filesystem::path& source) {
  std::vector<Inclusion> found;
  const auto scan =
      [&](const std::filesystem::path file) {  // NOLINT(performance-unnecessary-value-param): `found` grows
        for (const std::string& name : included_names(text_or_empty(file))) {
          for (const std::filesystem::path& folder : {file.parent_path(), source.parent_path()}) {
            const std::filesystem::path header = (folder / name).lexically_normal();
            if (found.size() == kMaxFiles || std::ranges::count(found, header, &Inclusion::file) != 0) continue;
            found.push_back({name, header});
          }
        }
      };
  scan(source);
  for (std::size_t next = 0; next < found.size();) scan(found[next++].file);
  return found;
}

std::string line_directive(const std::filesystem::path& file) {
  std::string directive = "#line 1 \"";
  for (const char letter : file.string()) {
    if (letter == '\\') directive += '\\';
    // ptxas cannot read a double quote in line information, escaped or not.
    directive += static_cast<unsigned char>(letter) < ' ' || letter == '"' ? '?' : letter;
  }
  return directive + "\"\n";
}

SourceWatch::SourceWatch(const std::filesystem::path& source) {
  add(source);
  // Even missing ones, which the user may be about to write.
  for (const Inclusion& header : inclusions_of(source)) add(header.file);
}

SourceWatch::Stamp SourceWatch::stamp_of(const std::filesystem::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return {};
  return {status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

void SourceWatch::add(const std::filesystem::path& file) { latest_[file] = stamp_of(file); }

bool SourceWatch::has_changed() {
  const auto now = std::chrono::steady_clock::now();
  for (auto& [file, stamp] : latest_) {
    if (const Stamp present = stamp_of(file); present != stamp) {
      stamp = present;
      is_touched_ = true;
      touched_at_ = now;
    }
  }
  return is_touched_ && now - touched_at_ >= kDebounceTime;
}

}  // namespace kernelscope

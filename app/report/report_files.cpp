#include "app/report/report_files.h"

#include <fmt/core.h>

#include <cctype>
#include <set>

#include "app/os/file.h"
#include "app/os/text.h"
#include "app/report/html.h"

namespace kernelscope {
namespace {

bool is_web_page(const std::filesystem::path& path) {
  return extension_of(path) == ".html" || extension_of(path) == ".htm";
}

/// "week 1/ada.cu" gives "week-1-ada.cu". The end of a long path is what tells it from the others.
std::string page_stem_of(std::string_view label) {
  constexpr std::size_t kMaxStemLength = 200;
  std::string stem(label.substr(label.size() - std::min(label.size(), kMaxStemLength)));
  const auto is_unsafe = [](unsigned char letter) {
    return letter < 0x80 && std::isalnum(letter) == 0 && letter != '_' && letter != '.' && letter != '=';
  };
  std::ranges::replace_if(stem, is_unsafe, '-');
  return stem.erase(0, stem.find_first_not_of(".-"));
}

}  // namespace

void require_report_file(const std::filesystem::path& path) {
  if (path.empty()) return;
  if (!is_web_page(path)) throw InputError(fmt::format("--report must end in .html, and '{}' does not", path.string()));
  require_writable(path);
}

std::vector<std::filesystem::path> report_files_in(const std::filesystem::path& folder,
                                                   std::span<const std::string> labels) {
  if (folder.empty()) return std::vector<std::filesystem::path>(labels.size());
  if (is_web_page(folder))
    throw InputError("each of these runs gets a page of its own, so name a folder, as in --report=reports");
  require_folder(folder);
  std::vector<std::filesystem::path> paths;
  std::set<std::string> taken;  // in lower case, since some disks ignore it
  for (const std::string& label : labels) {
    std::string stem = page_stem_of(label);
    for (int suffix = 2; !taken.insert(lower_case(stem)).second; ++suffix)
      stem = fmt::format("{}-{}", page_stem_of(label), suffix);
    require_writable(paths.emplace_back(folder / (stem + ".html")));
  }
  return paths;
}

void write_report(const std::filesystem::path& path, const Inspection& inspection, std::string_view title,
                  std::string_view failure) {
  if (!path.empty()) write_file(path, html_report(inspection, title, failure));
}

}  // namespace kernelscope

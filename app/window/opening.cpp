#include "app/window/opening.h"

#include <algorithm>

#include "app/os/file.h"

namespace kernelscope {
namespace {

std::string kind_of(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) return "/";
  return extension_of(extension_of(file) == ".gz" ? file.stem() : file);
}

bool lists(const DemoInfo& demo, const std::string& kind) { return std::ranges::count(demo.extensions, kind) != 0; }

}  // namespace

std::vector<const DemoInfo*> demos_for(const std::filesystem::path& file, const Runner& present,
                                       std::span<const DemoInfo> demos) {
  const auto first_for = [&](const std::string& kind) {
    const auto place_in = [&](const DemoInfo& demo) {
      return lists(demo, kind) ? std::ranges::find(demo.extensions, kind) - demo.extensions.begin() : PTRDIFF_MAX;
    };
    const auto found = std::ranges::min_element(demos, {}, place_in);
    return lists(*found, kind) ? &*found : nullptr;
  };
  const DemoInfo& current = present.info();
  const std::string kind = kind_of(file);
  const DemoInfo* usual = first_for(kind);
  // A file of an unknown kind goes to an image filter, which recognizes formats by their content and, if it cannot,
  // lists the formats that it reads.
  if (usual == nullptr && current.opens.empty()) usual = first_for(".png");
  if (usual == nullptr || usual->opens == current.opens) return {&current};
  const bool is_input = present.has_source() && usual->preload == nullptr;
  const bool lists_no_extensions = current.extensions.empty() && !current.opens.empty();
  if (lists(current, kind) || lists(current, "*") || is_input || lists_no_extensions) return {&current, usual};
  return {usual};
}

}  // namespace kernelscope

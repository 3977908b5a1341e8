// Where --report writes. Each path is tried before the work starts, so that no run is lost to a mistyped name.
#pragma once

#include <span>

#include "app/core/inspection.h"

namespace kernelscope {

/// Throws InputError unless the page can be written. An empty path, which asks for no report, is fine.
void require_report_file(const std::filesystem::path& path);
/// For several runs: makes the folder, and names a page in it after each label. With no folder, the paths are empty.
std::vector<std::filesystem::path> report_files_in(const std::filesystem::path& folder,
                                                   std::span<const std::string> labels);
/// Does nothing if the path is empty.
void write_report(const std::filesystem::path& path, const Inspection& inspection, std::string_view title,
                  std::string_view failure = "");

}  // namespace kernelscope

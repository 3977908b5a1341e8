// The user's own files, as opposed to the headers of the toolkit and the system.
#pragma once

#include <optional>

#include "app/core/inspection.h"

namespace kernelscope {

/// False also for what is no file any more, such as the code that nvcc generates.
bool is_users_file(const std::filesystem::path& file);

/// Null unless the inspection has that file.
const SourceFile* find_source(const Inspection& inspection, const std::filesystem::path& file);
/// Reads the file, unless the inspection has it already, it is not the user's, or it cannot be read.
void add_source(Inspection& inspection, const std::filesystem::path& file);
/// The same for each file that a finding or a counter names.
void add_named_sources(Inspection& inspection);

/// Without its line end. Lines count from 1.
std::optional<std::string_view> source_line(const Inspection& inspection, const std::string& file, int line);

}  // namespace kernelscope

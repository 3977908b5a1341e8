// A demo's results in files, for --output and --expect.
#pragma once

#include <filesystem>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

/// A picture as write_picture does, an array as .npy or (if shaped [H, W, 3]) .hdr, a table as .csv. Throws InputError
/// for an extension that does not suit the data.
void write_data(const std::filesystem::path& path, const Data& data);

/// A table of up to 1 GiB if the name ends in .csv, .tsv or .txt; otherwise, by its content, an array or a picture
/// of up to 8 GiB.
Data read_data(const std::filesystem::path& path);

/// What writing with this extension and reading again would give, so that a lossy file can be compared exactly.
/// Data that cannot be written so comes back as it is.
Data as_stored(const Data& data, std::string_view extension);

}  // namespace kernelscope

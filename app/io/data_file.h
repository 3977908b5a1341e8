// A demo's results in files, for --output and --expect.
#pragma once

#include <filesystem>
#include <string_view>

#include "app/io/data.h"

namespace kernelscope {

/// A picture as write_picture does, an array as .npy, .raw or (if shaped [H, W, 3]) .hdr, a table as .csv, a mesh as
/// .ply or .obj. Throws InputError for an extension that does not suit the data.
void write_data(const std::filesystem::path& path, const Data& data);

/// A table of up to 1 GiB if the name ends in .csv, .tsv or .txt. Up to 8 GiB: floats if in .raw, a mesh if in .ply or
/// .obj, and otherwise, by its content, an array or a picture.
Data read_data(const std::filesystem::path& path);
/// A NumPy array, in its own type.
TypedArray read_typed_array(const std::filesystem::path& path, std::size_t max_values = SIZE_MAX);
/// As read_data(), for a comparison: nothing is rounded.
Data read_expected(const std::filesystem::path& path);

/// What writing with this extension and reading again would give, so that a lossy file can be compared exactly.
/// Data that cannot be written so comes back as it is.
Data as_stored(const Data& data, std::string_view extension);

}  // namespace kernelscope

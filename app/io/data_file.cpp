#include "app/io/data_file.h"

#include "app/io/image/hdr.h"
#include "app/io/image/picture_file.h"
#include "app/io/mesh/mesh_file.h"
#include "app/io/npy.h"
#include "app/io/raw.h"
#include "app/io/table/body_file.h"
#include "app/io/table/csv.h"
#include "app/io/table/tipsy.h"
#include "app/os/file.h"

namespace kernelscope {
namespace {

constexpr std::size_t kMaxTableBytes = kGibibyte;
constexpr std::size_t kMaxBinaryBytes = 8 * kGibibyte;

std::string encode(const Data& data, std::string_view extension) {
  if (const auto* const picture = std::get_if<Picture>(&data)) return encode_picture(*picture, extension);
  if (const auto* const array = std::get_if<Array>(&data)) {
    if (extension == ".npy") return encode_npy(*array);
    if (extension == ".raw") return encode_raw(*array);
    if (extension == ".hdr") return encode_hdr(*array);
    throw InputError(fits_hdr(*array) ? "this array is written as .npy or .hdr" : "this array is written as .npy");
  }
  if (const auto* const array = std::get_if<WholeArray>(&data)) {
    if (extension != ".npy") throw InputError("this array is written as .npy");
    return encode_npy(*array);
  }
  if (const auto* const array = std::get_if<TypedArray>(&data)) return encode_npy(*array);
  if (const auto* const encoded = std::get_if<Encoded>(&data)) return encoded->bytes;
  if (const auto* const mesh = std::get_if<Mesh>(&data)) return encode_mesh(*mesh, extension);
  if (extension != ".csv") throw InputError("a table is written as .csv");
  return encode_csv(std::get<Table>(data));
}

}  // namespace

void write_data(const std::filesystem::path& path, const Data& data) {
  write_file(path, naming_file(path, [&] { return encode(data, extension_of(path)); }));
}

Data read_data(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  const bool is_table = extension == ".csv" || extension == ".tsv" || extension == ".txt";
  return decode_file(path, is_table ? kMaxTableBytes : kMaxBinaryBytes, [&](std::string_view bytes) -> Data {
    if (is_table) return decode_csv(bytes);
    if (extension == ".raw") return decode_raw_floats(bytes);
    if (is_mesh_extension(extension)) return decode_mesh(bytes, extension);
    if (bytes.starts_with(kNpySignature)) return decode_npy_exactly(bytes);
    if (bytes.starts_with(kHdrSignature)) return decode_hdr(bytes);
    if (extension == ".npy") throw InputError("is not a NumPy array");
    if (extension == ".hdr") throw InputError("is not a Radiance picture");
    return decode_picture(bytes);
  });
}

TypedArray read_typed_array(const std::filesystem::path& path, std::size_t max_values) {
  return decode_file(path, kMaxBinaryBytes,
                     [&](std::string_view bytes) { return decode_typed_npy(bytes, max_values); });
}

Data read_expected(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".tipsy") return table_of(read_bodies(path).bodies);
  if (extension == ".paf") return Encoded{read_file(path, kMaxTableBytes)};
  return extension == ".npy" ? read_typed_array(path) : read_data(path);
}

Data as_stored(const Data& data, std::string_view extension) {
  const auto* const picture = std::get_if<Picture>(&data);
  // PNG loses nothing.
  if (picture != nullptr && extension != ".png" && std::ranges::count(picture_extensions(), extension) != 0) {
    return decode_picture(encode_picture(*picture, extension));
  }
  const auto* const array = std::get_if<Array>(&data);
  if (array != nullptr && extension == ".hdr" && fits_hdr(*array)) return decode_hdr(encode_hdr(*array));
  if (array != nullptr && extension == ".raw") return Array{{array->values.size()}, array->values};
  const auto* const encoded = std::get_if<Encoded>(&data);
  if (encoded != nullptr && extension == ".tipsy") return table_of(decode_tipsy(encoded->bytes).bodies);
  const auto* const mesh = std::get_if<Mesh>(&data);
  if (mesh != nullptr && is_mesh_extension(extension)) return decode_mesh(encode_mesh(*mesh, extension), extension);
  return data;
}

}  // namespace kernelscope

#include "app/io/mesh/gltf_document.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <charconv>

#include "app/io/byte_reader.h"
#include "kernels/runtime/free_memory.h"

namespace kernelscope::gltf {
namespace {

constexpr std::size_t kMaxBufferBytes = 4 * kGibibyte;

std::string percent_decoded(std::string_view uri) {
  std::string name;
  for (; !uri.empty(); uri.remove_prefix(1)) {
    unsigned char code = 0;
    const bool is_escape =
        uri.size() > 2 && uri[0] == '%' && std::from_chars(&uri[1], &uri[2] + 1, code, 16).ptr == &uri[2] + 1;
    name += is_escape ? static_cast<char>(code) : uri[0];
    if (is_escape) uri.remove_prefix(2);
  }
  return name;
}

std::string base64_decoded(std::string_view text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t bits = 0;
  int count = 0;
  for (const char letter : text.substr(0, text.find('='))) {
    const std::size_t digit = kDigits.find(letter);
    if (digit == std::string_view::npos) throw InputError("a data URI is not base64");
    bits = (bits << 6U) | digit;
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace

const Json& member(const Json& object, const char* key) {
  static const Json none;
  const auto found = object.find(key);
  return found != object.end() ? *found : none;
}

double number(const Json& object, const char* key, double fallback) {
  return object.contains(key) ? object[key].get<double>() : fallback;
}

std::size_t whole_number(const Json& value) {
  const auto count = value.get<double>();
  if (count < 0 || count > 0x1p32 || count != std::floor(count))
    throw InputError(fmt::format("{} is no index or size", count));
  return static_cast<std::size_t>(count);
}

std::string text(const Json& object, const char* key) {
  return object.contains(key) ? object[key].get<std::string>() : "";
}

Document::Document(std::string_view bytes, std::filesystem::path path) : path_(std::move(path)) {
  if (bytes.starts_with("glTF")) {
    ByteReader reader(bytes.substr(4));
    if (reader.little(4) != 2) throw InputError("cannot be read as a model: it is not version 2 of GLB");
    ByteReader(bytes).require(reader.little(4));
    const auto next_chunk = [&] { return reader.take(std::size_t{4} + reader.little(4)); };  // its type, then its data
    bytes = next_chunk().substr(4);
    if (reader.rest().size() >= 8 && reader.rest().substr(4, 3) == "BIN") binary_chunk_ = next_chunk().substr(4);
  }
  root_ = Json::parse(bytes);
  if (!text(member(root_, "asset"), "version").starts_with('2')) throw InputError("is not version 2 of glTF");
}

const Json& Document::item(const char* list, const Json& index) const {
  const Json& items = member(root_, list);
  if (whole_number(index) >= items.size())
    throw InputError(fmt::format("the index {} into its {} is out of range", whole_number(index), list));
  return items[whole_number(index)];
}

std::string_view Document::bytes_at(const std::string& uri) {
  if (uri.starts_with("data:"))
    return embedded_.emplace_back(base64_decoded(std::string_view(uri).substr(uri.find(',') + 1)));
  std::filesystem::path file = find_beside(path_, percent_decoded(uri));
  // Some programs leave a % in a name as it is.
  if (std::error_code ignored; !exists(file, ignored) && exists(path_.parent_path() / uri, ignored))
    file = path_.parent_path() / uri;
  return files_.try_emplace(uri, file, kMaxBufferBytes).first->second.view();
}

std::string_view Document::range_of(const Json& view) {
  const Json& buffer = item("buffers", view.at("buffer"));
  const auto [known, is_new] = buffers_.try_emplace(whole_number(view.at("buffer")), binary_chunk_);
  if (is_new && buffer.contains("uri")) known->second = bytes_at(text(buffer, "uri"));
  const std::size_t offset = whole_number(view, "byteOffset");
  const std::size_t length = whole_number(view, "byteLength");
  const std::size_t needed = std::max(offset + length, whole_number(buffer, "byteLength"));
  if (needed > known->second.size()) {
    throw InputError(fmt::format("its buffer {} is cut short: it needs {} bytes, and has {}", known->first, needed,
                                 known->second.size()));
  }
  return known->second.substr(offset, length);
}

std::string_view Document::view(const Json& index) {
  const Json& view = item("bufferViews", index);
  const Json& meshopt = extension(view, "EXT_meshopt_compression");
  if (meshopt.is_null()) return range_of(view);
  if (!decompressed_.contains(whole_number(index))) decompressed_[whole_number(index)] = decompress(meshopt);
  return decompressed_.at(whole_number(index));
}

std::string Document::decompress(const Json& meshopt) {
  constexpr std::size_t kMaxCompressionRatio = 64;  // that its codes can reach
  constexpr std::size_t kMaxStride = 256;
  const std::string_view packed = range_of(meshopt);
  const std::size_t count = whole_number(meshopt, "count");
  const std::size_t stride = whole_number(meshopt, "byteStride");
  const std::string mode = text(meshopt, "mode");
  const std::string filter = text(meshopt, "filter");
  const auto require = [](bool holds) {
    if (!holds) throw InputError("its meshopt data is damaged");
  };
  // The library asserts all this.
  require(mode == "ATTRIBUTES" ? stride % 4 == 0 && stride > 0 && stride <= kMaxStride : stride == 2 || stride == 4);
  require((mode != "TRIANGLES" || count % 3 == 0) && count * stride <= kMaxCompressionRatio * packed.size());
  require((filter != "OCTAHEDRAL" || stride == 4 || stride == 8) && (filter != "QUATERNION" || stride == 8) &&
          (filter != "EXPONENTIAL" || stride % 4 == 0));
  if (count * stride > 16 * kMebibyte) require_free_memory(Device::cpu(), count * stride, "a compressed mesh");

  std::string bytes(count * stride, 0);
  int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = meshopt_decodeIndexSequence;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "ATTRIBUTES") decode = meshopt_decodeVertexBuffer;
  require(decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) ==
          0);
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

}  // namespace kernelscope::gltf

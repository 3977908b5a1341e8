// A glTF file's JSON, and the binary data that it points to.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "app/os/file.h"

namespace kernelscope::gltf {

using Json = nlohmann::json;

// Most of glTF's properties are optional. A value of the wrong type throws Json::exception.

/// Null if there is none.
const Json& member(const Json& object, const char* key);
inline const Json& extension(const Json& object, const char* name) {
  return member(member(object, "extensions"), name);
}
double number(const Json& object, const char* key, double fallback);
/// An index, a count or a size. Throws InputError unless it is from 0 to 2³².
std::size_t whole_number(const Json& value);
inline std::size_t whole_number(const Json& object, const char* key) {
  return object.contains(key) ? whole_number(object[key]) : 0;
}
std::string text(const Json& object, const char* key);

template <std::size_t Count>
std::array<double, Count> numbers(const Json& object, const char* key, std::array<double, Count> fallback) {
  return object.contains(key) ? object[key].get<std::array<double, Count>>() : fallback;
}

class Document {
 public:
  /// `bytes` must outlive it.
  Document(std::string_view bytes, std::filesystem::path path);

  [[nodiscard]] const Json& root() const { return root_; }
  /// From one of the root's lists, such as "meshes". Throws InputError if there is no such item.
  [[nodiscard]] const Json& item(const char* list, const Json& index) const;
  /// The bytes of a buffer view, decompressed.
  std::string_view view(const Json& index);
  /// The bytes of a file beside the model, or of a data URI.
  std::string_view bytes_at(const std::string& uri);

 private:
  std::string_view range_of(const Json& view);
  std::string decompress(const Json& meshopt);

  std::filesystem::path path_;
  Json root_;
  std::string_view binary_chunk_;
  std::map<std::size_t, std::string_view> buffers_;
  std::map<std::size_t, std::string> decompressed_;
  std::map<std::string, FileBytes> files_;
  std::list<std::string> embedded_;
};

}  // namespace kernelscope::gltf

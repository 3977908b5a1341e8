// glTF's typed arrays, and the set of them that makes a primitive.
#pragma once

#include <memory>

#include "app/io/element.h"
#include "app/io/mesh/gltf_document.h"

namespace kernelscope::gltf {

/// Reads its numbers in place, with no copy, since many primitives may share one large array.
class Accessor {
 public:
  /// An accessor with no elements.
  Accessor() = default;
  Accessor(Document& document, const Json& index);
  /// `bytes` hold `count` elements of the type that `description` gives, with no gaps.
  Accessor(const Json& description, std::string bytes, std::size_t count);

  [[nodiscard]] std::size_t count() const { return count_; }
  /// Throws InputError for an element past the end. A component past an element's last is `fallback`.
  [[nodiscard]] double at(std::size_t element, std::size_t component = 0, double fallback = 0) const;

  static Element type_of(const Json& description);

 private:
  void describe(const Json& description);
  void attach(Document& document, const Json& place, std::size_t count);

  Element type_{'f', 4};
  std::size_t width_ = 1;
  bool is_normalized_ = false;
  std::size_t count_ = 0;
  std::size_t stride_ = 0;
  std::string_view bytes_;  // empty for all zeros
  std::shared_ptr<const std::string> owned_;
  std::shared_ptr<const std::map<std::size_t, std::string_view>> sparse_;  // replacement elements, by index
};

struct Primitive {
  Primitive(Document& document, const Json& primitive);

  /// Returns an accessor with no elements if the attribute is missing.
  [[nodiscard]] const Accessor& attribute(const std::string& name) const;

  std::map<std::string, Accessor> attributes;
  Accessor indices;
};

}  // namespace kernelscope::gltf

#include "app/io/mesh/gltf_accessor.h"

#include <draco/compression/decode.h>
#include <fmt/format.h>

namespace kernelscope::gltf {
namespace {

/// As floats. Draco scales normalised integers itself.
Accessor attribute_of(const draco::Mesh& mesh, const Json& id, const Json& description) {
  const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(whole_number(id)));
  if (attribute == nullptr) throw InputError("its Draco data lacks an attribute");
  const Element stored = Accessor::type_of(description);
  const bool needs_scaling =
      description.value("normalized", false) && !attribute->normalized() && attribute->data_type() != draco::DT_FLOAT32;
  const float scale =
      needs_scaling ? 1 / (std::ldexp(1.0F, static_cast<int>(8 * stored.bytes) - (stored.kind == 'i' ? 1 : 0)) - 1) : 1;
  const int width = std::min<int>(attribute->num_components(), 4);
  std::string bytes;
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    std::array<float, 4> values{};
    attribute->ConvertValue<float>(attribute->mapped_index(point), static_cast<std::int8_t>(width), values.data());
    for (float& value : values) value *= scale;
    bytes.append(reinterpret_cast<const char*>(values.data()), width * sizeof(float));
  }
  return {{{"componentType", 5126}, {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}},
          bytes,
          mesh.num_points()};
}

void decode_draco(Document& document, const Json& primitive, const Json& compressed, Primitive& into) {
  const std::string_view packed = document.view(compressed.at("bufferView"));
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw InputError(fmt::format("its Draco data is damaged: {}", decoded.status().error_msg()));
  const draco::Mesh& mesh = *decoded.value();
  for (const auto& entry : member(compressed, "attributes").items()) {
    into.attributes[entry.key()] =
        attribute_of(mesh, entry.value(), document.item("accessors", primitive.at("attributes").at(entry.key())));
  }
  std::string bytes;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
    bytes.append(reinterpret_cast<const char*>(mesh.face(face).data()), 3 * sizeof(std::uint32_t));
  into.indices = {{{"componentType", 5125}, {"type", "SCALAR"}}, bytes, std::size_t{3} * mesh.num_faces()};
}

}  // namespace

Element Accessor::type_of(const Json& description) {
  static const std::map<std::size_t, Element> types{{5120, {'i', 1}}, {5121, {'u', 1}}, {5122, {'i', 2}},
                                                    {5123, {'u', 2}}, {5125, {'u', 4}}, {5126, {'f', 4}}};
  const std::size_t code = whole_number(description, "componentType");
  if (!types.contains(code)) throw InputError(fmt::format("an accessor has the unknown componentType {}", code));
  return types.at(code);
}

void Accessor::describe(const Json& description) {
  static const std::map<std::string, std::size_t> widths{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const auto width = widths.find(text(description, "type"));
  if (width == widths.end()) throw InputError("an accessor has a type that does not suit its use");
  type_ = type_of(description);
  width_ = width->second;
  is_normalized_ = description.value("normalized", false);
  stride_ = width_ * type_.bytes;
}

void Accessor::attach(Document& document, const Json& place, std::size_t count) {
  const std::string_view view = document.view(place.at("bufferView"));
  const std::size_t offset = whole_number(place, "byteOffset");
  const std::size_t element_bytes = width_ * type_.bytes;
  stride_ = std::max(whole_number(document.item("bufferViews", place.at("bufferView")), "byteStride"), element_bytes);
  if (offset > view.size() ||
      (count > 0 && (stride_ > UINT16_MAX || offset + ((count - 1) * stride_) + element_bytes > view.size())))
    throw InputError(fmt::format("an accessor of {} elements reaches past the end of its buffer view", count));
  bytes_ = view.substr(offset);
  count_ = count;
}

Accessor::Accessor(Document& document, const Json& index) {
  const Json& description = document.item("accessors", index);
  describe(description);
  count_ = whole_number(description, "count");
  if (description.contains("bufferView")) attach(document, description, count_);
  const Json& sparse = member(description, "sparse");
  if (sparse.is_null()) return;
  Accessor places;
  places.type_ = type_of(sparse.at("indices"));
  places.attach(document, sparse.at("indices"), whole_number(sparse, "count"));
  Accessor values = *this;
  values.attach(document, sparse.at("values"), places.count());
  auto replaced = std::make_shared<std::map<std::size_t, std::string_view>>();
  for (std::size_t i = 0; i < places.count(); ++i)
    (*replaced)[whole_number(places.at(i))] = values.bytes_.substr(i * values.stride_);
  sparse_ = std::move(replaced);
}

Accessor::Accessor(const Json& description, std::string bytes, std::size_t count)
    : count_(count), owned_(std::make_shared<const std::string>(std::move(bytes))) {
  describe(description);
  bytes_ = *owned_;
}

double Accessor::at(std::size_t element, std::size_t component, double fallback) const {
  if (element >= count_) throw InputError("a face has an index out of range");
  if (component >= width_) return fallback;
  std::string_view own = bytes_.empty() ? bytes_ : bytes_.substr(element * stride_);
  if (sparse_ && sparse_->contains(element)) own = sparse_->at(element);
  if (own.empty()) return 0;
  const std::uint64_t bits = type_.bits_at(own, component);
  if (type_.kind == 'f') return type_.float_of(bits);
  const auto value = static_cast<double>(type_.exactly(bits));
  const std::uint64_t largest = (std::uint64_t{1} << ((8 * type_.bytes) - (type_.kind == 'i' ? 1 : 0))) - 1;
  return is_normalized_ ? std::max(value / static_cast<double>(largest), -1.0) : value;
}

Primitive::Primitive(Document& document, const Json& primitive) {
  for (const auto& entry : member(primitive, "attributes").items()) {
    // Names that start with an underscore are application-specific.
    if (!entry.key().starts_with('_')) attributes[entry.key()] = {document, entry.value()};
  }
  if (primitive.contains("indices")) indices = {document, primitive["indices"]};
  if (const Json& compressed = extension(primitive, "KHR_draco_mesh_compression"); !compressed.is_null())
    decode_draco(document, primitive, compressed, *this);
}

const Accessor& Primitive::attribute(const std::string& name) const {
  static const Accessor none;
  const auto found = attributes.find(name);
  return found != attributes.end() ? found->second : none;
}

}  // namespace kernelscope::gltf

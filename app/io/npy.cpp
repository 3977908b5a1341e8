#include "app/io/npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>

#include "app/io/byte_reader.h"
#include "app/io/element.h"
#include "app/os/text.h"
#include "kernels/runtime/free_memory.h"

namespace kernelscope {
namespace {

constexpr std::size_t kHeaderAlignment = 64;
constexpr std::size_t kMaxAxes = 64;  // as in NumPy
constexpr const char* kDamagedHeader = "the header of the NumPy array is damaged";

/// What follows a key's colon in the header, which is a Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw InputError(kDamagedHeader);
  return trimmed(header.substr(colon + 1));
}

/// The name by which users know a type that is refused.
std::string readable_type_name(std::string_view code) {
  constexpr std::string_view kKinds = "cfUSOMm";
  constexpr std::array kNames{"complex", "float", "str", "bytes", "object", "datetime64", "timedelta64"};
  const std::size_t kind = code.empty() ? kKinds.size() : kKinds.find(code[0]);
  if (kind >= kKinds.size()) return "";
  const auto width = number_from<std::uint8_t>(code.substr(1));
  return fmt::format(" ({}{})", kNames.at(kind), kind < 2 && width ? std::to_string(8 * *width) : "");
}

Element element_in(std::string_view header) {
  std::string_view text = after_key(header, "descr");
  if (text.starts_with('[')) throw InputError("a NumPy array of records is not supported; save it as float32");
  take_until(text, "'\"");
  const std::string_view type = take_until(text, "'\"");
  const bool has_order = type.find_first_of("<>|=") == 0;
  for (const std::string_view known : {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"}) {
    if (type.substr(has_order ? 1 : 0) != known) continue;
    return {known[0], static_cast<std::size_t>(known[1] - '0'), type.starts_with('>')};
  }
  const std::string_view code = type.substr(has_order ? 1 : 0, 20);
  throw InputError(fmt::format("the NumPy type {:?}{} is not supported; save it as float32", type.substr(0, 20),
                               readable_type_name(code)));
}

std::vector<std::size_t> shape_in(std::string_view header) {
  std::string_view text = after_key(header, "shape");
  if (!text.starts_with('(') || text.find(')') == std::string_view::npos) throw InputError(kDamagedHeader);
  text = trimmed(text.substr(1, text.find(')') - 1));
  std::vector<std::size_t> shape;
  while (!text.empty()) {
    const auto extent = number_from<std::size_t>(trimmed(take_until(text, ",")));
    if (!extent) throw InputError(kDamagedHeader);
    if (shape.size() == kMaxAxes) throw PastLimit(fmt::format("has more than the limit of {} axes", kMaxAxes));
    shape.push_back(*extent);
  }
  return shape;
}

void require_exact(Integer integer) {
  if (integer.fits_float()) return;
  throw InputError(
      fmt::format("the integer {}{} does not fit float32 exactly", integer.is_negative ? "-" : "", integer.magnitude));
}

/// Where Fortran order keeps the element that has this index in C order.
std::size_t fortran_index(std::size_t index, const std::vector<std::size_t>& shape) {
  std::size_t reversed = 0;
  for (const std::size_t extent : std::views::reverse(shape)) {
    reversed = (reversed * extent) + (index % extent);
    index /= extent;
  }
  return reversed;
}

/// An array as its file holds it.
struct Stored {
  Element element;
  bool is_fortran;
  std::vector<std::size_t> shape;
  std::string_view bytes;

  [[nodiscard]] std::size_t count() const { return bytes.size() / element.bytes; }
  /// `index` is in C order.
  [[nodiscard]] std::uint64_t bits_at(std::size_t index) const {
    return element.bits_at(bytes, is_fortran ? fortran_index(index, shape) : index);
  }
};

Stored stored_in(std::string_view bytes, std::size_t max_values = SIZE_MAX) {
  ByteReader reader(bytes);
  if (reader.take(kNpySignature.size()) != kNpySignature) throw InputError("is not a NumPy array");
  const int version = reader.byte();
  if (version < 1 || version > 3) throw InputError(fmt::format("version {} of .npy is not supported", version));
  reader.take(1);  // The minor version.
  const std::string_view header = reader.take(reader.little(version == 1 ? 2 : 4));
  Stored stored{element_in(header), after_key(header, "fortran_order").starts_with("True"), shape_in(header), {}};
  std::size_t length = stored.element.bytes;
  for (const std::size_t extent : stored.shape) {
    if (__builtin_mul_overflow(length, extent, &length)) throw InputError(kDamagedHeader);
  }
  if (length / stored.element.bytes > max_values)
    throw PastLimit(fmt::format("has more than the limit of {} values", max_values));
  stored.bytes = reader.take(length);
  if (!reader.rest().empty()) throw InputError("holds more bytes than the shape of its array needs");
  require_free_memory(Device::cpu(), stored.count() * std::max(stored.element.bytes, sizeof(float)), "an array");
  return stored;
}

bool needs_whole_array(const Stored& stored) {
  bool would_round = false;
  for (std::size_t i = 0; stored.element.kind != 'f' && i < stored.count(); ++i) {
    const Integer integer = stored.element.integer_of(stored.bits_at(i));
    if (integer.is_negative) return false;
    would_round = would_round || !integer.fits_float();
  }
  return would_round;
}

std::string encode(const std::vector<std::size_t>& shape, Element element, std::string_view values) {
  constexpr std::size_t kVersionAndLengthBytes = 4;
  std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", element.is_big_endian ? '>' : '<',
                  element.kind, element.bytes, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  const std::size_t unpadded = kNpySignature.size() + kVersionAndLengthBytes + header.size();
  header.append(kHeaderAlignment - 1 - (unpadded % kHeaderAlignment), ' ');
  header += '\n';

  std::string bytes(kNpySignature);
  bytes += {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  bytes += header;
  bytes += values;
  return bytes;
}

template <typename T>
std::string encode(const std::vector<std::size_t>& shape, const std::vector<T>& values) {
  return encode(shape, {std::is_integral_v<T> ? 'u' : 'f', sizeof(T), std::endian::native == std::endian::big},
                {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

}  // namespace

Array decode_npy(std::string_view bytes, LargeIntegers large, std::size_t max_values) {
  const Stored stored = stored_in(bytes, max_values);
  Array array{stored.shape, std::vector<float>(stored.count())};
  for (std::size_t i = 0; i < stored.count(); ++i) {
    const std::uint64_t bits = stored.bits_at(i);
    if (large == LargeIntegers::kRefused && stored.element.kind != 'f') require_exact(stored.element.integer_of(bits));
    array.values[i] = stored.element.float_of(bits);
  }
  return array;
}

Data decode_npy_exactly(std::string_view bytes) {
  const Stored stored = stored_in(bytes);
  if (!needs_whole_array(stored)) return decode_npy(bytes);
  std::vector<std::uint64_t> values(stored.count());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = stored.bits_at(i);
  return WholeArray{stored.shape, std::move(values)};
}

TypedArray decode_typed_npy(std::string_view bytes, std::size_t max_values) {
  const Stored stored = stored_in(bytes, max_values);
  const std::size_t width = stored.element.bytes;
  TypedArray array{stored.shape, stored.element.kind, width, std::string(stored.bytes)};
  if (!stored.is_fortran && !stored.element.is_big_endian) return array;
  for (std::size_t i = 0; i < stored.count(); ++i) {
    const std::uint64_t bits = stored.bits_at(i);
    for (std::size_t byte = 0; byte < width; ++byte)
      array.bytes[(i * width) + byte] = static_cast<char>(bits >> (8 * byte));
  }
  return array;
}

std::uint64_t bits_at(const TypedArray& array, std::size_t index) {
  return Element{array.kind, array.width}.bits_at(array.bytes, index);
}

long double value_at(const TypedArray& array, std::size_t index) {
  return Element{array.kind, array.width}.exactly(bits_at(array, index));
}

std::string type_name(const TypedArray& array) {
  if (array.kind == 'b') return "bool";
  return fmt::format("{}{}{}", array.kind == 'u' ? "u" : "", array.kind == 'f' ? "float" : "int", 8 * array.width);
}

std::string encode_npy(const TypedArray& array) { return encode(array.shape, {array.kind, array.width}, array.bytes); }

std::string encode_npy(const Array& array) { return encode(array.shape, array.values); }

std::string encode_npy(const WholeArray& array) {
  return std::visit([&](const auto& values) { return encode(array.shape, values); }, array.values);
}

}  // namespace kernelscope

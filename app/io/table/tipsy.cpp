#include "app/io/table/tipsy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "app/io/element.h"
#include "app/io/table/body_fields.h"

namespace kernelscope {
namespace {

using nbody::Body;

constexpr std::size_t kUnpaddedHeader = 28;
constexpr std::size_t kPaddedHeader = 32;
constexpr std::size_t kDimensions = 3;
// Positions in the header, counted in 32-bit words. The time, a double, takes the first two words.
constexpr std::size_t kTotalAt = 2;
constexpr std::size_t kDimensionsAt = 3;
constexpr std::size_t kCountsAt = 4;

/// A particle starts with its mass, position and velocity.
constexpr std::size_t kPositionAt = 1;
constexpr std::size_t kVelocityAt = 4;

struct Kind {
  std::size_t fields;
  std::size_t softening_at;
  double origin;
};
constexpr std::array kKinds{Kind{12, 9, 0.5}, Kind{9, 7, 1}, Kind{11, 9, 0}};  // gas, dark, star
constexpr std::size_t kDark = 1;

/// The fields from `first` up to `end` are doubles. No header says which, but the file's size does.
struct Doubles {
  std::size_t first, end;
};
constexpr std::array kPrecisions{Doubles{0, 0}, Doubles{kPositionAt, kVelocityAt},
                                 Doubles{kPositionAt, kBodyFieldNames.size()}, Doubles{0, 12}};

struct Layout {
  Element word{'f', 4, true};
  std::size_t header = kPaddedHeader;
  std::array<std::size_t, kKinds.size()> counts{};
  Doubles doubles{};

  /// Where a field starts, in bytes from the start of its particle.
  [[nodiscard]] std::size_t offset_of(std::size_t field) const {
    return 4 * (field + std::clamp(field, doubles.first, doubles.end) - doubles.first);
  }
  [[nodiscard]] Element type_of(std::size_t field) const {
    return {'f', offset_of(field + 1) - offset_of(field), word.is_big_endian};
  }
  [[nodiscard]] double field_of(std::string_view particle, std::size_t field) const {
    return static_cast<double>(type_of(field).exactly(type_of(field).bits_at(particle.substr(offset_of(field)), 0)));
  }
  [[nodiscard]] std::size_t file_bytes() const {
    std::size_t bytes = header;
    for (std::size_t kind = 0; kind < kKinds.size(); ++kind)
      bytes += counts.at(kind) * offset_of(kKinds.at(kind).fields);
    return bytes;
  }

  /// Calls `visit` with each particle's first byte and its kind.
  template <typename Visit>
  void for_each_particle(const Visit& visit) const {
    std::size_t first = header;
    for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
      for (std::size_t i = 0; i < counts.at(kind); ++i, first += offset_of(kKinds.at(kind).fields))
        visit(first, kKinds.at(kind));
    }
  }
};

/// Scores how well `layout` fits the file: the number of masses and softenings that are greater than 0 when it is read
/// that way, or -1 if any is negative or not finite.
std::ptrdiff_t plausibility(const Layout& layout, std::string_view bytes) {
  std::ptrdiff_t count = 0;
  layout.for_each_particle([&](std::size_t first, const Kind& kind) {
    for (const std::size_t field : {std::size_t{0}, kind.softening_at}) {
      const double value = layout.field_of(bytes.substr(first), field);
      count = count >= 0 && value >= 0 && std::isfinite(value)
                  ? count + (std::isnormal(static_cast<float>(value)) ? 1 : 0)
                  : -1;
    }
  });
  return count;
}

Layout layout_of(std::string_view bytes) {
  if (bytes.size() < kUnpaddedHeader) throw InputError("is too short for a tipsy header");
  Layout layout;
  layout.word.is_big_endian = layout.word.bits_at(bytes, kDimensionsAt) == kDimensions;
  const auto word = [&](std::size_t index) { return layout.word.bits_at(bytes, index); };
  if (word(kDimensionsAt) != kDimensions)
    throw InputError("is neither a table of text, a NumPy array nor a tipsy file of 3 dimensions");
  std::size_t total = 0;
  for (std::size_t kind = 0; kind < kKinds.size(); ++kind) total += layout.counts.at(kind) = word(kCountsAt + kind);
  const std::string counts =
      fmt::format("{} gas, {} dark and {} star particles", layout.counts[0], layout.counts[1], layout.counts[2]);
  if (total != word(kTotalAt))
    throw InputError(fmt::format("its tipsy header counts {} in all, but {}", word(kTotalAt), counts));
  check_body_count(total);

  const std::size_t bytes_as_floats = layout.file_bytes();
  for (const Doubles doubles : kPrecisions) {
    layout.doubles = doubles;
    if (bytes.size() == layout.file_bytes()) return layout;
    // A file with no padding is as long as a padded one that has lost its last word. Only the values tell them apart.
    Layout unpadded = layout;
    unpadded.header = kUnpaddedHeader;
    if (bytes.size() != unpadded.file_bytes()) continue;
    if (total == 0) return unpadded;
    const std::ptrdiff_t unpadded_plausibility = plausibility(unpadded, bytes);
    const std::ptrdiff_t lead = unpadded_plausibility - plausibility(layout, bytes);
    const bool starts_with_mass =
        std::isnormal(static_cast<float>(unpadded.field_of(bytes.substr(kUnpaddedHeader), 0)));
    if (lead > 0 || (lead == 0 && starts_with_mass && unpadded_plausibility > 0)) return unpadded;
    throw InputError(
        fmt::format("is cut short: its tipsy header counts {}, which take 4 bytes more than it has", counts));
  }
  throw InputError(fmt::format("its tipsy header counts {}, which take {} bytes as floats, but it has {}", counts,
                               bytes_as_floats, bytes.size()));
}

void put(std::string& bytes, Element element, std::size_t offset, std::uint64_t bits) {
  for (std::size_t i = 0; i < element.bytes; ++i)
    bytes[offset + (element.is_big_endian ? element.bytes - 1 - i : i)] = static_cast<char>(bits >> (8 * i));
}

void put_number(std::string& bytes, Element element, std::size_t offset, double value) {
  const bool is_double = element.bytes == sizeof(double);
  if (!is_double && std::isinf(static_cast<float>(value)))
    throw InputError(fmt::format("tipsy's floats cannot hold {}; write .csv", value));
  put(bytes, element, offset,
      is_double ? std::bit_cast<std::uint64_t>(value) : std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

}  // namespace

TipsyParticles decode_tipsy(std::string_view bytes) {
  const Layout layout = layout_of(bytes);
  TipsyParticles particles;
  layout.for_each_particle([&](std::size_t first, const Kind& kind) {
    const std::string_view particle = bytes.substr(first);
    BodyFields fields{};
    for (std::size_t i = 0; i < fields.size(); ++i) fields.at(i) = layout.field_of(particle, i);
    particles.bodies.push_back(checked_body(fields, particles.bodies.size()));
    particles.bodies.back().origin = kind.origin;
    const double softening = layout.field_of(particle, kind.softening_at);
    if (softening > 0 && std::isnormal(static_cast<float>(softening))) particles.softenings.push_back(softening);
  });
  return particles;
}

std::string encode_tipsy(std::span<const Body> bodies, double time, double softening, std::string_view original) {
  const Layout layout = original.empty() ? Layout{.counts = {0, bodies.size(), 0}} : layout_of(original);
  std::string bytes(original);
  if (original.empty()) {
    bytes.resize(layout.file_bytes());
    put(bytes, layout.word, 4 * kTotalAt, bodies.size());
    put(bytes, layout.word, 4 * kDimensionsAt, kDimensions);
    put(bytes, layout.word, 4 * (kCountsAt + kDark), bodies.size());
  }
  const Element wide{'f', 8, layout.word.is_big_endian};
  put_number(bytes, wide, 0, std::bit_cast<double>(wide.bits_at(bytes, 0)) + time);
  auto body = bodies.begin();
  layout.for_each_particle([&](std::size_t first, const Kind& kind) {
    const auto put_field = [&](std::size_t field, double value) {
      put_number(bytes, layout.type_of(field), first + layout.offset_of(field), value);
    };
    if (original.empty()) put_field(kind.softening_at, softening);
    for (std::size_t field = 0; const double value : fields_of(*body++)) put_field(field++, value);
  });
  return bytes;
}

}  // namespace kernelscope

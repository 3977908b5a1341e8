#include "app/io/tipsy.h"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "app/io/element.h"
#include "kernels/nbody/simulation.h"

namespace kernelscope {
namespace {

using nbody::Body;

constexpr std::size_t kBareHeader = 28;
constexpr std::size_t kPaddedHeader = 32;
constexpr std::size_t kDimensions = 3;
// Of the header's 32-bit words; the time takes the first two.
constexpr std::size_t kTotalAt = 2;
constexpr std::size_t kDimensionsAt = 3;
constexpr std::size_t kCountsAt = 4;

struct Kind {
  std::size_t floats;
  double origin;
};
constexpr std::array kKinds{Kind{12, 0.5}, Kind{9, 1}, Kind{11, 0}};  // gas, dark, star
constexpr std::size_t kDark = 1;
constexpr std::size_t kSofteningAt = 7;  // in a dark particle

struct Layout {
  Element word{'f', 4, true};
  std::size_t header = kPaddedHeader;
  std::array<std::size_t, kKinds.size()> counts{};

  /// Calls `visit` with each particle's first word and its kind.
  template <typename Visit>
  void for_each_particle(const Visit& visit) const {
    std::size_t first = header / 4;
    for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
      for (std::size_t i = 0; i < counts.at(kind); ++i, first += kKinds.at(kind).floats) visit(first, kKinds.at(kind));
    }
  }
};

Layout layout_of(std::string_view bytes) {
  if (bytes.size() < kBareHeader) throw InputError("is too short for a tipsy header");
  Layout layout;
  layout.word.is_big_endian = layout.word.bits_at(bytes, kDimensionsAt) == kDimensions;
  const auto word = [&](std::size_t index) { return layout.word.bits_at(bytes, index); };
  if (word(kDimensionsAt) != kDimensions)
    throw InputError("is neither a table of text nor a tipsy file of 3 dimensions");
  std::size_t total = 0;
  std::size_t body_bytes = 0;
  for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
    total += layout.counts.at(kind) = word(kCountsAt + kind);
    body_bytes += layout.counts.at(kind) * kKinds.at(kind).floats * 4;
  }
  const std::string counts =
      fmt::format("{} gas, {} dark and {} star particles", layout.counts[0], layout.counts[1], layout.counts[2]);
  if (total != word(kTotalAt))
    throw InputError(fmt::format("its tipsy header counts {} in all, but {}", word(kTotalAt), counts));
  if (total > nbody::kMostBodies)
    throw PastLimit(fmt::format("has more than the limit of {} bodies", nbody::kMostBodies));
  if (bytes.size() == kBareHeader + body_bytes) layout.header = kBareHeader;
  if (bytes.size() != layout.header + body_bytes) {
    throw InputError(fmt::format("its tipsy header counts {}, which take {} bytes, but it has {}", counts,
                                 layout.header + body_bytes, bytes.size()));
  }
  return layout;
}

void put(std::string& bytes, Element element, std::size_t index, std::uint64_t bits) {
  for (std::size_t i = 0; i < element.bytes; ++i)
    bytes[(index * element.bytes) + (element.is_big_endian ? element.bytes - 1 - i : i)] =
        static_cast<char>(bits >> (8 * i));
}

}  // namespace

std::vector<Body> decode_tipsy(std::string_view bytes) {
  constexpr std::array kFields{"mass", "x", "y", "z", "vx", "vy", "vz"};
  const Layout layout = layout_of(bytes);
  std::vector<Body> bodies;
  layout.for_each_particle([&](std::size_t first, const Kind& kind) {
    std::array<double, kFields.size()> v{};
    for (std::size_t i = 0; i < v.size(); ++i) {
      v.at(i) = layout.word.float_of(layout.word.bits_at(bytes, first + i));
      if (!std::isfinite(v.at(i)) || v[0] < 0)
        throw InputError(fmt::format("the {} of body {} is {}", kFields.at(i), bodies.size() + 1, v.at(i)));
    }
    bodies.push_back({v[0], {v[1], v[2], v[3]}, {v[4], v[5], v[6]}, kind.origin});
  });
  return bodies;
}

std::string encode_tipsy(std::span<const Body> bodies, double time, double softening, std::string_view original) {
  const Layout layout = original.empty() ? Layout{.counts = {0, bodies.size(), 0}} : layout_of(original);
  std::string bytes(original);
  if (original.empty()) {
    bytes.resize(layout.header + (bodies.size() * kKinds[kDark].floats * 4));
    put(bytes, layout.word, kTotalAt, bodies.size());
    put(bytes, layout.word, kDimensionsAt, kDimensions);
    put(bytes, layout.word, kCountsAt + kDark, bodies.size());
  }
  const Element wide{'f', 8, layout.word.is_big_endian};
  put(bytes, wide, 0, std::bit_cast<std::uint64_t>(std::bit_cast<double>(wide.bits_at(bytes, 0)) + time));
  const auto put_float = [&](std::size_t index, double value) {
    if (std::isinf(static_cast<float>(value)))
      throw InputError(fmt::format("tipsy's floats cannot hold {}; write .csv", value));
    put(bytes, layout.word, index, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
  };
  auto body = bodies.begin();
  layout.for_each_particle([&](std::size_t first, const Kind& /*kind*/) {
    const auto [mass, at, velocity, origin] = *body++;
    if (original.empty()) put_float(first + kSofteningAt, softening);
    for (const double value : {mass, at.x, at.y, at.z, velocity.x, velocity.y, velocity.z}) put_float(first++, value);
  });
  return bytes;
}

}  // namespace kernelscope

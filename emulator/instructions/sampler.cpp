#include "emulator/instructions/sampler.h"

#include <algorithm>

#include "emulator/instructions/float_formats.h"

namespace kernelscope::emulator {
namespace {

using enum Texture::Addressing;

constexpr double kWeightSteps = 256;          // the hardware keeps 8 bits of a weight
constexpr double kCoordinateSteps = 1 << 21;  // and 21 of a normalized coordinate

/// Returns -1 for the border.
int wrapped(int index, int size, Texture::Addressing addressing) {
  const auto modulo = [&](int period) { return ((index % period) + period) % period; };
  switch (addressing) {
    case kWrap: return modulo(size);
    case kMirror: return std::min(modulo(2 * size), (2 * size) - 1 - modulo(2 * size));
    case kClamp: return std::clamp(index, 0, size - 1);
    default: return index >= 0 && index < size ? index : -1;
  }
}

}  // namespace

Texture::Addressing Sampler::addressing(int axis) const {
  if (texture_->is_linear_memory) return kBorder;
  const Texture::Addressing chosen = texture_->addressing.at(axis);
  const bool repeats = chosen == kWrap || chosen == kMirror;
  return texture_->shape == Texture::Shape::kCube || (repeats && !texture_->has_normalized_coordinates) ? kClamp
                                                                                                        : chosen;
}

std::uint32_t Sampler::convert(Word bits) const {
  const Type type = texture_->channel;
  if (type == kF16) return static_cast<std::uint32_t>(from_double(to_double(bits, type), kF32));
  if (type.is_float() || !texture_->reads_normalized_floats) return static_cast<std::uint32_t>(extend(bits, type));
  const auto largest = static_cast<float>(low_bits(type.is_signed() ? type.bits - 1 : type.bits));
  return std::bit_cast<std::uint32_t>(
      std::max(static_cast<float>(static_cast<std::int64_t>(extend(bits, type))) / largest, -1.0F));
}

Texel Sampler::fetch(std::array<int, 3> position, int axes) const {
  const Texture& texture = *texture_;
  Texel texel{};
  for (int axis = 0; axis < 3; ++axis) {
    position.at(axis) =
        wrapped(position.at(axis), static_cast<int>(texture.size.at(axis)), axis < axes ? addressing(axis) : kClamp);
    if (position.at(axis) >= 0) continue;
    for (int i = 0; i < texture.channels; ++i) texel.at(i) = std::bit_cast<std::uint32_t>(texture.border.at(i));
    return texel;
  }
  const auto bytes = static_cast<Word>(texture.channel.bytes());
  const Word row = (Word{texture.size[1]} * position[2]) + position[1];
  const Word address = texture.address + (row * texture.row_bytes) + (position[0] * bytes * texture.channels);
  const std::byte* host = memory_->resolve(address, bytes * texture.channels, "a texture's read", lane_);
  for (int i = 0; i < texture.channels; ++i, host += bytes) {
    Word bits = 0;
    std::memcpy(&bits, host, bytes);
    texel.at(i) = convert(bits);
  }
  return texel;
}

Sampler::Between Sampler::place(float coordinate, int axis, bool is_filtered) const {
  constexpr double kFarAway = 1e9;
  const bool is_normalized = texture_->has_normalized_coordinates || texture_->shape == Texture::Shape::kCube;
  double scaled = std::isnan(coordinate) ? 0 : coordinate;
  if (is_normalized) scaled = std::floor(scaled * kCoordinateSteps) / kCoordinateSteps * texture_->size.at(axis);
  // A texel's value belongs to its center.
  if (is_filtered) scaled = std::floor(((scaled - 0.5) * kWeightSteps) + 0.5) / kWeightSteps;
  scaled = std::clamp(scaled, -kFarAway, kFarAway);
  return {static_cast<int>(std::floor(scaled)), scaled - std::floor(scaled)};
}

Texel Sampler::sample(std::array<float, 3> coordinates, int axes, int layer) const {
  axes = std::max(axes, 2);  // the hardware reads a line as a picture one texel high, at its upper edge
  std::array<int, 3> first{0, 0, layer};
  std::array<double, 3> weights{};
  for (int axis = 0; axis < axes; ++axis) {
    const Between between = place(coordinates.at(axis), axis, texture_->is_filtered);
    first.at(axis) = between.first;
    weights.at(axis) = between.weight;
  }
  if (!texture_->is_filtered) return fetch(first, axes);
  std::array<double, 4> sums{};
  for (int corner = 0; corner < 1 << axes; ++corner) {
    std::array<int, 3> position = first;
    double weight = 1;
    for (int axis = 0; axis < axes; ++axis) {
      const int step = (corner >> axis) & 1;
      position.at(axis) += step;
      weight *= step == 1 ? weights.at(axis) : 1 - weights.at(axis);
    }
    if (weight == 0) continue;
    const Texel texel = fetch(position, axes);
    for (std::size_t i = 0; i < sums.size(); ++i) sums.at(i) += weight * std::bit_cast<float>(texel.at(i));
  }
  Texel result{};
  std::ranges::transform(sums, result.begin(),
                         [](double sum) { return std::bit_cast<std::uint32_t>(static_cast<float>(sum)); });
  return result;
}

Texel Sampler::sample_cube(std::array<float, 3> direction, int layer) const {
  const auto [x, y, z] = direction;
  // The longest component picks the face, and the other two the place on it.
  int axis = std::abs(y) >= std::abs(x) ? 1 : 0;
  if (std::abs(z) >= std::abs(direction.at(axis))) axis = 2;
  const int face = (2 * axis) + static_cast<int>(direction.at(axis) < 0);
  const float across = std::array{-z, z, x, x, x, -x}.at(face);
  const float down = std::array{-y, -y, z, -z, -y, -y}.at(face);
  const float length = std::abs(direction.at(axis));
  return sample({((across / length) + 1) / 2, ((down / length) + 1) / 2, 0}, 2,
                (6 * std::min(layer, static_cast<int>(texture_->size[2] / 6) - 1)) + face);
}

Texel Sampler::gather(std::array<float, 3> coordinates, int channel, int layer) const {
  const int x = place(coordinates[0], 0, true).first;
  const int y = place(coordinates[1], 1, true).first;
  const auto at = [&](int right, int down) { return fetch({x + right, y + down, layer}, 2).at(channel); };
  return {at(0, 1), at(1, 1), at(1, 0), at(0, 0)};
}

}  // namespace kernelscope::emulator

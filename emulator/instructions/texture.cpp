// Reads from textures, and reads from and writes to surfaces.
#include <algorithm>

#include "emulator/instructions/sampler.h"
#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

/// The operand [handle, {layer, x, y, z}], with only the coordinates that the geometry has.
struct Place {
  Value handle;
  Value layer;
  std::vector<Value> coordinates;
  bool is_cube = false;

  Place(Decoder& d, const ptx::Operand& operand, Type type) {
    const int geometry = d.take_one({"1d", "2d", "3d", "cube", "a1d", "a2d", "", "acube"});
    const std::size_t first = geometry / 4;
    const std::size_t axes = std::min(geometry % 4, 2) + 1;
    is_cube = geometry % 4 == 3;
    d.require(operand.kind == ptx::Operand::Kind::kAddress && operand.parts.size() == 2 && type.bytes() == 4);
    // A list of three is filled up to four.
    const std::span<const ptx::Operand> parts = d.parts(operand.parts[1], std::bit_ceil(first + axes));
    handle = d.source(operand.parts[0], kB64);
    layer = first == 1 ? d.source(parts[0], kS32) : d.constant(0);
    for (const ptx::Operand& part : parts.subspan(first, axes)) coordinates.push_back(d.source(part, type));
  }

  [[nodiscard]] const Texture& texture(const Warp& warp, int lane) const {
    const std::map<Word, Texture>& all = warp.grid().machine.textures;
    const auto found = all.find(warp.read(handle, lane));
    if (found != all.end()) return found->second;
    throw Fault(Finding::Kind::kInvalidPointer,
                "a texture or surface object that was never created, or has been destroyed", lane);
  }

  template <typename T>
  [[nodiscard]] std::array<T, 3> read(const Warp& warp, int lane) const {
    std::array<T, 3> values{};
    for (std::size_t i = 0; i < coordinates.size(); ++i) values.at(i) = warp.lanes<T>(coordinates[i])[lane];
    return values;
  }

  /// It has no sign, so -1 is beyond the last layer.
  [[nodiscard]] int layer_of(const Warp& warp, int lane) const {
    return static_cast<int>(std::min(warp.lanes<unsigned>(layer)[lane], 1U << 20U));
  }

  [[nodiscard]] std::array<int, 3> position(const Warp& warp, int lane) const {
    std::array<int, 3> whole = read<int>(warp, lane);
    if (coordinates.size() < 3) whole[2] = layer_of(warp, lane);
    return whole;
  }
};

void decode_tex(Decoder& d) {
  d.require(d.take("v4") && d.types()[0].bytes() == 4);
  const int gathered_channel = d.name() == "tld4" ? d.take_one({"r", "g", "b", "a"}) : -1;
  // The runtime makes no mipmaps, so every level of detail is the texture itself.
  if (d.take_any({"level", "grad"}) >= 0) d.operand(d.operand_count() - 1);
  d.take("base");
  const Place place(d, d.operand(1), d.type());
  d.require(gathered_channel < 0 || place.coordinates.size() == 2);
  std::vector<Value> results;
  for (const ptx::Operand& part : d.parts(d.operand(0), 4)) results.push_back(d.target(part, kB32));
  d.emit_action([=, is_whole = d.type().is_integer()](Warp& warp, Mask lanes) {
    for_lanes(lanes, [&](int lane) {
      const Sampler sampler(place.texture(warp, lane), warp.grid().machine.memory, lane);
      const auto axes = static_cast<int>(place.coordinates.size());
      const int layer = place.layer_of(warp, lane);
      const std::array<float, 3> at = place.read<float>(warp, lane);
      Texel texel{};
      if (gathered_channel >= 0) {
        texel = sampler.gather(at, gathered_channel, layer);
      } else if (is_whole) {
        texel = sampler.fetch(place.position(warp, lane), axes);
      } else {
        texel = place.is_cube ? sampler.sample_cube(at, layer) : sampler.sample(at, axes, layer);
      }
      for (std::size_t i = 0; i < texel.size(); ++i) warp.write(results[i], lane, texel.at(i));
    });
  });
}

enum class Outside : std::uint8_t { kTrap, kClamp, kZero };

/// A surface counts x in bytes. Returns null for an access that is to be skipped.
std::byte* surface_bytes(Warp& warp, const Place& place, int lane, int bytes, Outside outside) {
  const Texture& surface = place.texture(warp, lane);
  const std::array<int, 3> wanted = place.position(warp, lane);
  const std::array last{(static_cast<int>(surface.size[0]) * surface.channels * surface.channel.bytes()) - bytes,
                        static_cast<int>(surface.size[1]) - 1, static_cast<int>(surface.size[2]) - 1};
  std::array<int, 3> at{};
  for (std::size_t axis = 0; axis < at.size(); ++axis)
    at.at(axis) = std::max(std::min(wanted.at(axis), last.at(axis)), 0);
  if (at != wanted && outside == Outside::kZero) return nullptr;
  if (at != wanted && outside == Outside::kTrap) {
    throw Fault(
        Finding::Kind::kOutOfBounds,
        "an access outside a surface, at byte " + std::to_string(wanted[0]) + " of row " + std::to_string(wanted[1]),
        lane);
  }
  if (at[0] % bytes != 0)
    throw Fault(Finding::Kind::kMisaligned, "a surface's x counts bytes, and must be a multiple of the element's size",
                lane);
  const Word row = (Word{surface.size[1]} * at[2]) + at[1];
  return warp.grid().machine.memory.resolve(surface.address + (row * surface.row_bytes) + at[0], bytes,
                                            "a surface's access", lane);
}

void decode_surface_access(Decoder& d) {
  const bool loads = d.name() == "suld";
  d.require(d.take("b"));
  d.take_any({"ca", "cg", "cs", "cv", "wb", "wt"});
  const auto outside = static_cast<Outside>(d.take_one({"trap", "clamp", "zero"}));
  const Place place(d, d.operand(loads ? 1 : 0), kS32);
  std::vector<Value> values;
  for (const ptx::Operand& part : d.parts(d.operand(loads ? 0 : 1), 1U << (d.take_any({"v2", "v4"}) + 1)))
    values.push_back(loads ? d.target(part, d.type()) : d.source(part, d.type()));
  d.emit_action([=, bytes = d.type().bytes()](Warp& warp, Mask lanes) {
    for_lanes(lanes, [&](int lane) {
      std::byte* host = surface_bytes(warp, place, lane, bytes * static_cast<int>(values.size()), outside);
      for (std::size_t i = 0; i < values.size(); ++i) {
        Word bits = loads ? 0 : warp.read(values[i], lane);
        if (host != nullptr)
          loads ? std::memcpy(&bits, host + (i * bytes), bytes) : std::memcpy(host + (i * bytes), &bits, bytes);
        if (loads) warp.write(values[i], lane, bits);
      }
    });
  });
}

}  // namespace

Family texture_instructions() {
  return {{"tex", decode_tex, kIntegers | kFloats, 2},
          {"tld4", decode_tex, kFloats, 2},
          {"suld", decode_surface_access, kIntegers},
          {"sust", decode_surface_access, kIntegers}};
}

}  // namespace kernelscope::emulator

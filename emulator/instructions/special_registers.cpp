#include "emulator/instructions/special_registers.h"

#include "emulator/instructions/lanewise.h"
#include "emulator/machine/block.h"

namespace kernelscope::emulator {
namespace {

// Nearly every kernel starts by reading these two, so they have vector code. Op::value is the axis.

struct ThreadIndex {
  static void run(Warp& warp, const Op& op, Mask lanes) {
    const Lanes<std::uint32_t>& indices = warp.grid().thread_indices[(3 * static_cast<Word>(warp.index())) + op.value];
    write_lanes(warp.lanes<std::uint32_t>(op.r[0]), lanes, [&](int lane) { return indices[lane]; });
  }
};

/// Op::count picks blockIdx, blockDim or gridDim.
struct BlockIndexOrSize {
  static void run(Warp& warp, const Op& op, Mask lanes) {
    const Launch& launch = warp.grid().launch;
    const unsigned value = (*std::array{&warp.block().position(), &launch.block, &launch.grid}[op.count])[op.value];
    write_lanes(warp.lanes<std::uint32_t>(op.r[0]), lanes, [&](int) { return value; });
  }
};

struct Special {
  std::string_view name;
  Word (*read)(Warp& warp, int lane);
  Type type = kU32;
};

Word multiprocessors(const Warp& warp) { return warp.grid().machine.card.multiprocessors; }
Word dynamic_shared_bytes(const Warp& warp) { return warp.grid().launch.dynamic_shared_bytes; }

constexpr std::array<Special, 19> kSpecials{{
    {"%laneid", [](Warp&, int lane) -> Word { return lane; }},
    {"%lanemask_eq", [](Warp&, int lane) { return Word{1} << lane; }},
    {"%lanemask_lt", [](Warp&, int lane) { return low_bits(lane); }},
    {"%lanemask_le", [](Warp&, int lane) { return low_bits(lane + 1); }},
    {"%lanemask_ge", [](Warp&, int lane) { return ~low_bits(lane); }},
    {"%lanemask_gt", [](Warp&, int lane) { return ~low_bits(lane + 1); }},
    {"%warpid", [](Warp& warp, int) -> Word { return warp.index(); }},
    {"%nwarpid",
     [](Warp& warp, int) -> Word { return warp.grid().machine.card.threads_per_multiprocessor / kWarpSize; }},
    {"%smid", [](Warp& warp, int) { return warp.block().number() % multiprocessors(warp); }},
    {"%nsmid", [](Warp& warp, int) { return multiprocessors(warp); }},
    {"%dynamic_smem_size", [](Warp& warp, int) { return dynamic_shared_bytes(warp); }},
    {"%total_smem_size",
     [](Warp& warp, int) { return warp.grid().kernel.static_shared_bytes + dynamic_shared_bytes(warp); }},
    // Cooperative groups find the memory for their grid-wide barrier in these two.
    {"%envreg1", [](Warp& warp, int) { return warp.grid().workspace >> 32U; }},
    {"%envreg2", [](Warp& warp, int) { return warp.grid().workspace; }},
    {"%clock", [](Warp& warp, int) { return warp.block().clock(); }},
    {"%clock_hi", [](Warp& warp, int) { return warp.block().clock() >> 32U; }},
    {"%clock64", [](Warp& warp, int) { return warp.block().clock(); }, kB64},
    {"%globaltimer", [](Warp& warp, int) { return warp.block().clock(); }, kB64},
    {"%globaltimer_lo", [](Warp& warp, int) { return warp.block().clock(); }},
}};

std::optional<Value> read_index(Decoder& d, std::string_view name) {
  const std::size_t axis = name.size() > 2 && name[name.size() - 2] == '.' ? std::string_view("xyz").find(name.back())
                                                                           : std::string_view::npos;
  if (axis == std::string_view::npos) return std::nullopt;
  constexpr std::array<std::string_view, 4> kStems{"%ctaid", "%ntid", "%nctaid", "%tid"};
  const auto which =
      static_cast<std::size_t>(std::ranges::find(kStems, name.substr(0, name.size() - 2)) - kStems.begin());
  if (which == kStems.size()) return std::nullopt;
  const Value value = d.temporary(kU32);
  d.emit(which == 3 ? vectorized<ThreadIndex>() : vectorized<BlockIndexOrSize>(), {value}, axis).count =
      static_cast<std::uint8_t>(which);
  return value;
}

}  // namespace

std::optional<Value> read_special_register(Decoder& d, std::string_view name) {
  if (!name.starts_with('%')) return std::nullopt;
  if (const std::optional<Value> index = read_index(d, name)) return index;
  if (name == "%reserved_smem_offset_1") return d.constant(d.function().kernel().reserved_shared_address());
  const auto* special = std::ranges::find(kSpecials, name, &Special::name);
  if (special == kSpecials.end()) return std::nullopt;
  const Value value = d.temporary(special->type);
  const bool is_clock = name.starts_with("%clock") || name.starts_with("%globaltimer");
  d.emit_action([=](Warp& warp, Mask lanes) {
    if (is_clock) warp.block().tick();
    for_lanes(lanes, [&](int lane) { warp.write(value, lane, special->read(warp, lane)); });
  });
  return value;
}

}  // namespace kernelscope::emulator

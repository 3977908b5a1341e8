// The "video" instructions that CUDA's intrinsics such as __vabsdiffu4 and __vsadu4 compile to. They work on the bytes
// or the halves of a word, or on whole words.
#include <algorithm>

#include "emulator/instructions/table.h"

namespace kernelscope::emulator {
namespace {

using Number = std::int64_t;

struct Operation {
  std::string_view name;
  Number (*compute)(Number, Number);
};

constexpr std::array<Operation, 8> kOperations{{
    {"vadd", [](Number a, Number b) { return a + b; }},
    {"vsub", [](Number a, Number b) { return a - b; }},
    {"vabsdiff", [](Number a, Number b) { return std::abs(a - b); }},
    {"vmin", [](Number a, Number b) { return std::min(a, b); }},
    {"vmax", [](Number a, Number b) { return std::max(a, b); }},
    {"vavrg", [](Number a, Number b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }},
    {"vshl", [](Number a, Number b) { return a << b; }},
    {"vshr", [](Number a, Number b) { return a >> b; }},
}};

struct VideoForm {
  const Operation* operation;
  std::array<Type, 3> types;  // of one part of the result and of each source
  bool shifts;
  bool wraps;
  bool saturates;
  bool accumulates;

  Word operator()(const Decoder::Inputs& in) const {
    const int bits = types[0].bits;
    const auto largest = static_cast<Number>(low_bits(types[0].is_signed() ? bits - 1 : bits));
    Word result = accumulates ? in[2] : 0;
    for (int shift = 0; shift < 32; shift += bits) {
      auto second = static_cast<Number>(extend(in[1] >> shift, types[2]));
      if (shifts) second = wraps ? second & 31 : std::clamp<Number>(second, 0, 32);
      Number value = operation->compute(static_cast<Number>(extend(in[0] >> shift, types[1])), second);
      if (saturates) value = std::clamp(value, types[0].is_signed() ? -largest - 1 : 0, largest);
      result += accumulates ? value : (value & low_bits(bits)) << shift;
    }
    return result;
  }
};

void decode_video(Decoder& d) {
  const std::string_view name = d.name();
  const int count = name.ends_with('2') || name.ends_with('4') ? name.back() - '0' : 1;
  const int bits = 32 / count;
  const bool shifts = name.starts_with("vsh");
  const VideoForm form{
      .operation = std::ranges::find(kOperations, name.substr(0, name.size() - (count > 1 ? 1 : 0)), &Operation::name),
      .types = {d.types()[0].with_bits(bits), d.types()[1].with_bits(bits), d.types()[2].with_bits(bits)},
      .shifts = shifts,
      .wraps = shifts && d.take_one({"clamp", "wrap"}) == 1,
      // A GPU does not clamp the sum of two unsigned words as PTX says that it should, so that form is refused.
      .saturates = (name != "vadd" || d.types()[0].is_signed()) && d.take("sat"),
      .accumulates = d.take("add")};
  count > 1 || form.accumulates ? d.emit_scalar(kB32, {kB32, kB32, kB32}, form)
                                : d.emit_scalar(kB32, {kB32, kB32}, form);
}

}  // namespace

Family video_instructions() {
  Family family;
  for (const std::string_view name :
       {"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vshl", "vshr", "vadd2", "vsub2", "vabsdiff2", "vmin2", "vmax2",
        "vavrg2", "vadd4", "vsub4", "vabsdiff4", "vmin4", "vmax4", "vavrg4"})
    family.push_back({name, decode_video, kIntegers, 3});
  return family;
}

}  // namespace kernelscope::emulator

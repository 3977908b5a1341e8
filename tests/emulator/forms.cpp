#include "tests/emulator/forms.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "emulator/instructions/float_formats.h"
#include "emulator/program.h"

namespace kernelscope::emulator {
namespace {

constexpr std::size_t kEdgeCount = 24;

Word mixed(Word value) {
  for (const Word factor : {0x9E3779B97F4A7C15U, 0xBF58476D1CE4E5B9U, 0x94D049BB133111EBU})
    value = ((value >> 29U) ^ value ^ 1U) * factor;
  return value ^ (value >> 32U);
}

Word integer_edge(Type type, std::size_t which) {
  const Word top = Word{1} << (type.bits - 1);
  const std::array<Word, kEdgeCount / 2> edges{0,      1,        2,         7,       127, 255,
                                               0x8000, 0xFFFFFF, 0x1000001, top - 1, top, (top / 2) + 1};
  return which % 2 == 0 ? edges.at(which / 2) : ~edges.at(which / 2);
}

/// Zero, the ends of the subnormal and the normal numbers, infinity, NaN, and some ties; each with either sign.
Word float_edge(Type type, std::size_t which) {
  const Word sign = Word{1} << (type.bits - 1);
  const Word infinity = from_double(INFINITY, type);
  const Word smallest_normal = infinity & -infinity;
  const std::array<Word, kEdgeCount / 2> edges{0,
                                               1,
                                               smallest_normal - 1,
                                               smallest_normal,
                                               infinity - 1,
                                               infinity,
                                               sign - 1,
                                               from_double(1, type),
                                               from_double(1, type) - 1,
                                               from_double(0.5, type),
                                               from_double(2.5, type),
                                               from_double(0x1p31, type)};
  return edges.at(which / 2) | (which % 2 == 0 ? 0 : sign);
}

double moderate_number(Word random, int max_exponent) {
  const double fraction = (static_cast<double>(random >> 11U) * 0x1p-52) - 1;
  return std::ldexp(fraction, static_cast<int>(random % (Word{2} * max_exponent)) - max_exponent);
}

/// The first threads get every pair of edge values, and the others random ones: any bits, or numbers of a usual size.
Word value_of(Type type, std::size_t thread, std::size_t operand, Word random) {
  const bool is_pairing = thread < kEdgeCount * kEdgeCount && operand < 2;
  if (is_pairing || mixed(random) % 8 == 0) {
    const std::size_t in_pair = operand == 0 ? thread : thread / kEdgeCount;
    const std::size_t which = is_pairing ? in_pair : random;
    return type.is_integer() ? integer_edge(type, which % kEdgeCount) : float_edge(type, which % kEdgeCount);
  }
  if (thread % 3 == 0) return random;
  if (type.is_integer()) return static_cast<Word>(static_cast<std::int64_t>(random) >> (mixed(random) % 64));
  return from_double(moderate_number(random, thread % 3 == 1 ? 4 : 40), type);
}

Type type_of(std::string_view kind) {
  if (kind.starts_with("tame-")) kind.remove_prefix(5);
  if (kind == "angle") return kF32;
  return type_named(kind).value_or(kind == "rare" ? kPredicate : kU32);
}

Word source_of(std::string_view kind, std::size_t thread, std::size_t operand) {
  Word random = mixed((thread << 8U) + operand);
  const Type type = type_of(kind);
  if (kind == "pred") return random % 2;
  if (kind.starts_with("rare")) return random % 64 == 0 ? 1 : 0;
  if (kind == "lane") return random % 32;
  if (kind == "byte") return thread % 8 == 0 ? random % 256 : random % 70;
  if (kind == "count") return thread % 8 == 0 ? random : random % 70;
  if (kind == "angle")
    return from_double(2 * std::numbers::pi * ((static_cast<double>(random >> 11U) * 0x1p-52) - 1), kF32);
  Word packed = 0;
  for (int shift = 0; shift < 8 * type.bytes(); shift += type.bits, random = mixed(random)) {
    const bool is_tame = kind.starts_with("tame-") && type.is_float();
    const Word value = is_tame
                           ? from_double(moderate_number(random, thread < kFormThreads / 2 ? 2 : 8), type.element())
                           : value_of(type.element(), shift == 0 ? thread : kFormThreads - 1 - thread, operand, random);
    packed |= (value & low_bits(type.bits)) << shift;
  }
  return packed;
}

constexpr std::string_view kModule = R"(.version 8.1
.target sm_{}
.address_size 64
.visible .entry form(.param .u64 sources, .param .u64 results, .param .u64 own) {{
.shared .align 128 .b8 tile[1024];
.reg .b64 %in, %out, %own, %offset;
.reg .b32 %thread, %block, %shared, %truth;
mov.u32 %thread, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %shared, tile;
mad.lo.u32 %shared, %thread, 16, %shared; mad.lo.u32 %thread, %block, {}, %thread;
ld.param.u64 %in, [sources]; ld.param.u64 %out, [results]; ld.param.u64 %own, [own];
mad.wide.u32 %in, %thread, 8, %in; mad.wide.u32 %out, %thread, 8, %out; mad.wide.u32 %own, %thread, 16, %own;
{}{};
{}ret;
}}
)";

/// A double's NaN may have any payload.
Word comparable(Word bits, Type type) {
  return type == kF64 && std::isnan(std::bit_cast<double>(bits)) ? low_bits(63) : bits;
}

}  // namespace

FormKernel::FormKernel(const Form& form) {
  std::string before;
  std::string text;
  std::string after;
  for (std::size_t at = 0; at < form.text.size();) {
    const char mark = form.text[at++];
    if (mark != '$' && mark != '=') {
      text += mark;
      continue;
    }
    const std::size_t start = std::exchange(at, std::min(form.text.find_first_of(",;|}", at), form.text.size()));
    const std::string kind = form.text.substr(start, at - start);
    const Type type = type_of(kind);
    const int bits = 8 * type.bytes();
    const std::string name = fmt::format("%at_{}", start);
    text += name;
    before += type.is_predicate() ? fmt::format(".reg .pred {};\n", name)
                                  : fmt::format(".reg .b{} {};\n", std::max(bits, 16), name);
    if (mark == '$') {
      const std::size_t operand = sources.size() / kFormThreads;
      before += fmt::format(
          fmt::runtime(type.is_predicate() ? "ld.global.b32 %truth, [%in+{2}]; setp.ne.b32 {1}, %truth, 0;\n"
                                           : "ld.global.b{0} {1}, [%in+{2}];\n"),
          bits, name, 8 * sources.size());
      for (std::size_t thread = 0; thread < kFormThreads; ++thread) sources.push_back(source_of(kind, thread, operand));
    } else {
      after += fmt::format(
          fmt::runtime(type.is_predicate() ? "selp.b32 %truth, 1, 0, {1}; st.global.b32 [%out+{2}], %truth;\n"
                                           : "st.global.b{0} [%out+{2}], {1};\n"),
          std::max(bits, 16), name, 8 * result_count());
      result_types.push_back(type);
    }
  }
  ptx = fmt::format(fmt::runtime(kModule), kFormArchitecture, kFormBlockThreads, before, text, after);
}

std::vector<Word> results_on_emulator(const FormKernel& kernel) {
  static Machine machine({.architecture = kFormArchitecture, .threads = 1});
  Program program(machine, {ptx::parse(kernel.ptx)});
  const std::array bytes{8 * kernel.sources.size(), 8 * kernel.result_count(), 16 * kFormThreads};
  std::array<Word, 3> arrays{};
  std::ranges::transform(bytes, arrays.begin(),
                         [](Word size) { return machine.memory.allocate(Region::Kind::kDevice, size); });
  std::ranges::copy(std::as_bytes(std::span(kernel.sources)), machine.memory.resolve(arrays[0], bytes[0], "a copy"));
  const auto parameters = std::as_bytes(std::span(arrays));
  run(machine, program.kernel("form"),
      {.grid = {kFormBlocks, 1, 1},
       .block = {kFormBlockThreads, 1, 1},
       .parameters = {parameters.begin(), parameters.end()}});
  std::vector<Word> results(kernel.result_count());
  std::memcpy(results.data(), machine.memory.resolve(arrays[1], bytes[1], "a copy"), bytes[1]);
  for (const Word array : arrays) machine.memory.release(array);
  return results;
}

bool agree(Word actual, Word expected, Type type, AllowedError error) {
  if (comparable(actual, type) == comparable(expected, type)) return true;
  if (error.is_exact()) return false;
  for (int shift = 0; shift < 8 * type.bytes(); shift += type.bits) {
    const double a = to_double(actual >> shift, type.element());
    const double b = to_double(expected >> shift, type.element());
    // Subnormal numbers are evenly spaced, so below the normal ones an error cannot shrink with the value.
    const double smallest_normal = std::ldexp(1.0, stored_exponent(0, type.element()));
    const double allowed =
        error.absolute + (error.relative * std::max(std::min(std::abs(a), std::abs(b)), smallest_normal));
    if (a != b && !(std::isnan(a) && std::isnan(b)) && !(std::abs(a - b) <= allowed)) return false;
  }
  return true;
}

std::string differences(const Form& form, const FormKernel& kernel, std::span<const Word> actual,
                        std::span<const Word> expected) {
  constexpr int kMaxShown = 3;
  int count = 0;
  std::string shown;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (agree(actual[i], expected[i], kernel.result_types[i / kFormThreads], form.error) || ++count > kMaxShown)
      continue;
    shown += fmt::format("\n  thread {}, result {} is {:x} and on the GPU {:x}, from", i % kFormThreads,
                         i / kFormThreads, actual[i], expected[i]);
    for (std::size_t at = i % kFormThreads; at < kernel.sources.size(); at += kFormThreads)
      shown += fmt::format(" {:x}", kernel.sources[at]);
  }
  return count == 0 ? "" : fmt::format("{}: {} differ{}", form.text, count, shown);
}

Word digest_of(const FormKernel& kernel, std::span<const Word> results) {
  Word digest = 0;
  for (std::size_t i = 0; i < results.size(); ++i)
    digest = mixed(digest + comparable(results[i], kernel.result_types[i / kFormThreads]));
  return digest;
}

}  // namespace kernelscope::emulator

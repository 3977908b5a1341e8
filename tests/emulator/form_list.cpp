// Every form of an instruction that computes something. Jumps, calls, barriers and textures are tested in whole
// programs.
#include <fmt/core.h>

#include <cmath>

#include "tests/emulator/forms.h"

namespace kernelscope::emulator {
namespace {

class Forms {
 public:
  /// Adds a form for each choice among the <a|b> in the pattern, and for each of the types in place of T.
  void add(const std::string& pattern, std::initializer_list<const char*> types = {""}, AllowedError error = {}) {
    for (const char* type : types) {
      std::string text = pattern;
      for (std::size_t at = 0; (at = text.find('T', at)) != std::string::npos;) text.replace(at, 1, type);
      for (std::vector pending{text}; !pending.empty();) {
        const std::string next = std::move(pending.back());
        pending.pop_back();
        if (!expand(next, pending)) all.push_back({next, error});
      }
    }
  }

  std::vector<Form> all;

 private:
  static bool expand(const std::string& text, std::vector<std::string>& into) {
    const std::size_t open = text.find('<');
    if (open == std::string::npos) return false;
    const std::size_t close = text.find('>', open);
    for (std::size_t start = open + 1, end = 0; start <= close; start = end + 1) {
      end = std::min(text.find('|', start), close);
      into.push_back(text.substr(0, open) + text.substr(start, end - start) + text.substr(close + 1));
    }
    return true;
  }
};

/// Such as "{$b32, $b32}".
std::string list_of(const std::string& operand, int count) {
  std::string list = "{" + operand;
  for (int i = 1; i < count; ++i) list += ", " + operand;
  return list + "}";
}

void add_integers(Forms& forms) {
  const auto all = {"s16", "u16", "s32", "u32", "s64", "u64"};
  forms.add("<add|sub|mul.lo|mul.hi|div|rem|min|max>.T =T, $T, $T", all);
  forms.add("<mad.lo|mad.hi|sad>.T =T, $T, $T, $T", all);
  forms.add("<neg|abs>.T =T, $T", {"s16", "s32", "s64"});
  forms.add("<add.sat|sub.sat|min.relu|max.relu>.s32 =s32, $s32, $s32");
  forms.add("<mad|mad24>.hi.sat.s32 =s32, $s32, $s32, $s32");
  forms.add("<add|min|max>.T =b32, $b32, $b32", {"s16x2", "u16x2"});
  forms.add("<min|max>.relu.s16x2 =b32, $b32, $b32");
  forms.add("mul.wide.T16 =T32, $T16, $T16; mad.wide.T16 =T32, $T16, $T16, $T32", {"s", "u"});
  forms.add("mul.wide.T32 =T64, $T32, $T32; mad.wide.T32 =T64, $T32, $T32, $T64", {"s", "u"});
  forms.add("mul24.<lo|hi>.T =T, $T, $T", {"s32", "u32"});
  forms.add("mad24.<lo|hi>.T =T, $T, $T, $T", {"s32", "u32"});
  forms.add("<dp4a|dp2a.lo|dp2a.hi>.<s32|u32>.<s32|u32> =b32, $b32, $b32, $b32");
  const auto carried = {"u32", "s32", "u64", "s64"};
  forms.add("<add|sub>.cc.T =T, $T, $T; <addc|subc>.cc.T =T, $T, $T; <addc|subc>.T =T, $T, $T", carried);
  forms.add("mad.<lo|hi>.cc.T =T, $T, $T, $T; madc.<lo|hi>.cc.T =T, $T, $T, $T; madc.hi.T =T, $T, $T, $T", carried);
  forms.add("<vadd|vsub|vabsdiff|vmin|vmax|vavrg><2|4>.T.T.T<|.sat|.add> =b32, $b32, $b32, $b32", {"u32", "s32"});
  forms.add("<vsub|vabsdiff|vmin|vmax>.T.T.T<|.sat> =T, $T, $T", {"u32", "s32"});
  forms.add("vadd.T.T.T =T, $T, $T", {"u32", "s32"});
  forms.add("vadd.T.T.T.sat =T, $T, $T", {"s32"});
  forms.add("<vadd|vabsdiff>.T.T.T.add =T, $T, $T, $T", {"u32", "s32"});
  forms.add("<vshl|vshr>.T.T.u32.<clamp|wrap>.add =T, $T, $count, $T", {"u32", "s32"});
}

void add_bits(Forms& forms) {
  forms.add("<and|or|xor>.T =T, $T, $T", {"pred", "b16", "b32", "b64"});
  forms.add("<not|mov>.T =T, $T", {"pred", "b16", "b32", "b64"});
  forms.add("cnot.T =T, $T; shl.T =T, $T, $count", {"b16", "b32", "b64"});
  forms.add("shr.T =T, $T, $count", {"s16", "u16", "b16", "s32", "u32", "b32", "s64", "u64", "b64"});
  forms.add("lop3.b32 =b32, $b32, $b32, $b32, <0x1A|0x96|0xE8|0xCA>");
  forms.add("shf.<l|r>.<wrap|clamp>.b32 =b32, $b32, $b32, $count");
  forms.add("prmt.b32<|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16> =b32, $b32, $b32, $b32");
  forms.add("<popc|clz>.T =u32, $T", {"b32", "b64"});
  forms.add("brev.T =T, $T", {"b32", "b64"});
  forms.add("bfi.T =T, $T, $T, $byte, $byte", {"b32", "b64"});
  forms.add("bfind<|.shiftamt>.T =u32, $T", {"u32", "s32", "u64", "s64"});
  forms.add("bfe.T =T, $T, $byte, $byte", {"u32", "s32", "u64", "s64"});
  forms.add("<bmsk.wrap.b32|bmsk.clamp.b32> =b32, $count, $count");
  forms.add("szext.<wrap|clamp>.T =T, $T, $count", {"u32", "s32"});
  forms.add("fns.b32 =b32, $b32, $lane, <0|1|2|5|-1|-3>");
  forms.add("mov.b64 =b64, {$b32, $b32}; mov.b64 =b64, {$b16, $b16, $b16, $b16}; mov.b32 =b32, {$b16, $b16}");
  forms.add("mov.b64 {=b32, =b32}, $b64; mov.b64 {=b16, _, =b16, =b16}, $b64; mov.b32 {=b16, =b16}, $b32");
}

void add_floats(Forms& forms) {
  forms.add("<add|sub|mul><|.rn|.rz|.rm|.rp><|.ftz><|.sat>.f32 =f32, $f32, $f32");
  forms.add("<fma|mad>.<rn|rz|rm|rp><|.ftz><|.sat>.f32 =f32, $f32, $f32, $f32");
  forms.add(
      "<div.rn|div.rz|div.rm|div.rp|min|max|min.NaN|max.NaN|min.xorsign.abs|max.NaN.xorsign.abs><|.ftz>.f32 =f32, "
      "$f32, $f32");
  forms.add("<rcp|sqrt>.<rn|rz|rm|rp><|.ftz>.f32 =f32, $f32");
  forms.add("<neg|abs><|.ftz>.f32 =f32, $f32");
  forms.add("<add|sub|mul|div>.<rn|rz|rm|rp>.f64 =f64, $f64, $f64");
  forms.add("fma.<rn|rz|rm|rp>.f64 =f64, $f64, $f64, $f64");
  forms.add("<rcp|sqrt>.<rn|rz|rm|rp>.f64 =f64, $f64");
  forms.add("<neg|abs>.f64 =f64, $f64");
  forms.add("<min|max>.f64 =f64, $f64, $f64");
  forms.add("copysign.T =T, $T, $T", {"f32", "f64"});
  forms.add("testp.<finite|infinite|number|notanumber|normal|subnormal>.T =pred, $T", {"f32", "f64"});

  const auto halves = {"f16", "f16x2"};
  const auto bfloats = {"bf16", "bf16x2"};
  forms.add("<add|sub|mul><|.ftz><|.sat>.T =T, $T, $T", halves);
  forms.add("fma.rn<|.ftz><|.sat|.relu>.T =T, $T, $T, $T", halves);
  forms.add("<neg|abs><|.ftz>.T =T, $T", halves);
  forms.add("<min|max><|.ftz><|.NaN><|.xorsign.abs>.T =T, $T, $T", halves);
  forms.add("<add|sub|mul|min|max|min.NaN|max.xorsign.abs>.T =T, $T, $T", bfloats);
  forms.add("fma.rn<|.relu>.T =T, $T, $T, $T", bfloats);
  forms.add("<neg|abs>.T =T, $T", bfloats);
}

/// Each error is the one that PTX states for the GPU, plus a unit in the last place for the emulator's own rounding.
void add_approximations(Forms& forms) {
  const auto within = [](double log2_relative, double unit) {
    return AllowedError{.relative = std::exp2(log2_relative) + unit};
  };
  constexpr double kFloatUnit = 0x1p-23;
  forms.add("div.<approx|full><|.ftz>.f32 =f32, $f32, $f32", {""}, within(-22, kFloatUnit));
  forms.add("<rcp|sqrt>.approx<|.ftz>.f32 =f32, $f32", {""}, within(-23, kFloatUnit));
  forms.add("rsqrt.approx<|.ftz>.f32 =f32, $f32", {""}, within(-22.9, kFloatUnit));
  forms.add("ex2.approx<|.ftz>.f32 =f32, $f32", {""}, within(-22, kFloatUnit));
  forms.add("lg2.approx<|.ftz>.f32 =f32, $f32", {""}, {.relative = 0x1p-22 + kFloatUnit, .absolute = 0x1p-22});
  forms.add("<sin|cos>.approx<|.ftz>.f32 =f32, $angle", {""}, {.relative = kFloatUnit, .absolute = std::exp2(-20.5)});
  forms.add("tanh.approx.f32 =f32, $f32", {""}, within(-11, kFloatUnit));
  forms.add("<rcp.approx.ftz|rsqrt.approx.ftz|rsqrt.approx>.f64 =f64, $f64", {""}, within(-20, 0x1p-20));
  forms.add("ex2.approx.T =T, $T", {"f16", "f16x2"}, within(-9.9, 0x1p-10));
  forms.add("ex2.approx.ftz.T =T, $T", {"bf16", "bf16x2"}, within(-7, 0x1p-7));
  forms.add("tanh.approx.T =T, $T", {"f16", "f16x2"}, {.relative = 0x1p-10, .absolute = std::exp2(-10.987)});
  forms.add("tanh.approx.T =T, $T", {"bf16", "bf16x2"}, {.relative = 0x1p-7, .absolute = 0x1p-8});
}

void add_comparisons(Forms& forms) {
  const std::string on_floats = "<eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan>";
  forms.add("setp.<eq|ne|lt|le|gt|ge>.T =pred, $T, $T", {"s16", "u16", "s32", "u32", "s64", "u64"});
  forms.add("setp.<lo|ls|hi|hs>.T =pred, $T, $T", {"u16", "u32", "u64"});
  forms.add("setp.<eq|ne>.T =pred, $T, $T", {"b16", "b32", "b64"});
  forms.add("setp." + on_floats + ".T =pred, $T, $T", {"f32", "f64", "f16", "bf16"});
  forms.add("setp.<eq|lt|geu>.ftz.T =pred, $T, $T", {"f32", "f16"});
  forms.add("setp.lt.<and|or|xor>.T =pred|=pred, $T, $T, <|!>$pred", {"s32", "f32", "f16x2", "bf16x2"});
  forms.add("setp.<lt|neu>.T =pred|=pred, $T, $T", {"f32", "f16x2"});
  forms.add("set.<lt|eq>.<u32|s32|f32>.T =b32, $T, $T", {"s16", "u32", "s64", "f32", "f64"});
  forms.add("set.<gt|leu>.<u32|T>.T =b32, $T, $T", {"f16x2", "bf16x2"});
  forms.add("set.<gt|leu>.<u16|T>.T =b16, $T, $T; set.ge.and.u32.T =u32, $T, $T, $pred", {"f16", "bf16"});
  forms.add("selp.T =T, $T, $T, $pred", {"b16", "s32", "f32", "u64", "f64"});
  forms.add("slct.T.s32 =T, $T, $T, $s32; slct<|.ftz>.T.f32 =T, $T, $T, $f32", {"u16", "f32", "b64"});
}

void add_conversions(Forms& forms) {
  const auto integers = {"s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64"};
  for (const std::string to : integers) {
    for (const std::string from : integers) {
      const Type target = type_named(to).value_or(kB32);
      const Type source = type_named(from).value_or(kB32);
      const bool always_fits = target.is_signed() == source.is_signed()
                                   ? target.bits >= source.bits
                                   : target.is_signed() && target.bits > source.bits;
      forms.add(fmt::format("cvt{0}.{1}.T ={1}, $T", always_fits ? "" : "<|.sat>", to), {from.c_str()});
    }
    forms.add(fmt::format("cvt.<rn|rz|rm|rp>.T.{0} =T, ${0}", to), {"f16", "f32", "f64"});
    forms.add(fmt::format("cvt.<rni|rzi|rmi|rpi>.{0}.T ={0}, $T", to), {"f16", "f32", "f64"});
  }
  forms.add("cvt.<rn|rz|rm|rp>.bf16.T =bf16, $T; cvt.<rni|rzi>.T.bf16 =T, $bf16", {"s16", "u32", "s64"});
  forms.add("cvt.<rni|rzi|rmi|rpi>.ftz.T.f32 =T, $f32", {"s32", "u32", "s64"});
  forms.add("cvt.rn.sat.f32.s32 =f32, $s32");
  forms.add("cvt.<rni|rzi|rmi|rpi>.T.T =T, $T", {"f16", "bf16", "f32", "f64"});
  forms.add("cvt<.ftz|.sat|.ftz.sat|.rmi.ftz|.rpi.sat>.f32.f32 =f32, $f32");
  forms.add("cvt.sat.T.T =T, $T", {"f16", "f64"});
  forms.add("cvt.<rn|rz|rm|rp><|.ftz>.f32.f64 =f32, $f64");
  forms.add("cvt<|.ftz>.f64.f32 =f64, $f32");
  forms.add("cvt.f32.T =f32, $T; cvt.f64.T =f64, $T", {"f16", "bf16"});
  forms.add("cvt.<rn|rz|rm|rp>.T.f32 =T, $f32; cvt.<rn|rz>.T.f64 =T, $f64", {"f16", "bf16"});
  forms.add("cvt.<rn|rz><|.relu><|.satfinite>.T.f32 =T, $f32", {"f16", "bf16"});
  forms.add("cvt.<rn|rz><|.relu><|.satfinite>.T.f32 =T, $f32, $f32", {"f16x2", "bf16x2"});
  forms.add("cvt.rn.bf16.f16 =bf16, $f16; cvt.rn.f16.bf16 =f16, $bf16");
  forms.add("cvt.<rna|rn|rz|rn.relu>.tf32.f32 =tf32, $f32");
  forms.add("cvt.rn.satfinite<|.relu>.T.f32 =T, $f32, $f32", {"e4m3x2", "e5m2x2"});
  forms.add("cvt.rn.satfinite.T.f16x2 =T, $f16x2; cvt.rn<|.relu>.f16x2.T =f16x2, $T", {"e4m3x2", "e5m2x2"});
  forms.add("cvt.pack.sat.<u16|s16>.s32 =b32, $s32, $s32");
  forms.add("cvt.pack.sat.<u8|s8>.s32.b32 =b32, $s32, $s32, $b32");
}

void add_memory(Forms& forms) {
  for (const std::string place : {"global", "shared"}) {
    const std::string at = place == "global" ? "[%own]" : "[%shared]";
    const auto add = [&](std::string pattern, std::initializer_list<const char*> types) {
      for (std::size_t i = 0; (i = pattern.find_first_of("@#", i)) != std::string::npos;)
        pattern.replace(i, 1, pattern[i] == '@' ? at : place);
      forms.add(pattern, types);
    };
    add("st.#.b64 @, $b64; ld.#.T =s64, @; ld.#.T =s32, @", {"s8", "u8", "s16", "u16", "s32"});
    add("st.#.v2.T @, {$T, $T}; ld.#.v2.T {=T, =T}, @", {"u8", "s16", "f32", "b64"});
    add("st.#.v4.T @, {$T, $T, $T, $T}; ld.volatile.#.v4.T {=T, =T, =T, =T}, @", {"s8", "u16", "b32"});
    add("st.#.T @, $T; atom.#.<add|min|max>.T =T, @, $T; red.#.add.T @, $T; ld.#.T =T, @", {"u32", "s32", "u64"});
    add("st.#.T @, $T; atom.#.<min|max>.T =T, @, $T; ld.#.T =T, @", {"s64"});
    add("st.#.T @, $T; atom.#.<inc|dec>.T =T, @, $T; ld.#.T =T, @", {"u32"});
    add("st.#.T @, $T; atom.#.<and|or|xor|exch>.T =T, @, $T; ld.#.T =T, @", {"b32", "b64"});
    add("st.#.T @, $T; atom.#.cas.T =T, @, $T, $T; ld.#.T =T, @", {"b16", "b32", "b64"});
    add("st.#.T @, $T; atom.#.add.T =T, @, $T; ld.#.T =T, @", {"f32", "f64"});
    add("st.#.b16 @, $T; atom.#.add.noftz.T =T, @, $T; ld.#.b16 =T, @", {"f16", "bf16"});
    add("st.#.b32 @, $T; atom.#.add.noftz.T =T, @, $T; ld.#.b32 =T, @", {"f16x2", "bf16x2"});
  }
  forms.add(
      "st.global.v2.f32 [%own], {$f32, $f32}; atom.global.add.v2.f32 {=f32, =f32}, [%own], {$f32, $f32}; "
      "ld.global.v2.f32 {=f32, =f32}, [%own]");
  forms.add(
      "st.global.v2.b64 [%own], {$b64, $b64}; membar.gl; cp.async.ca.shared.global [%shared], [%own], 16<|, 5|, "
      "$pred>; "
      "cp.async.wait_all; ld.shared.v2.b64 {=b64, =b64}, [%shared]");
}

void add_warp_level(Forms& forms) {
  forms.add("shfl.sync.<up|down|bfly|idx>.b32 =b32|=pred, $b32, $count, <0|31|0x181F|0x1800|0x1C03|$b32>, -1");
  forms.add("vote.sync.<all|any|uni>.pred =pred, <|!>$rare, -1; vote.sync.ballot.b32 =b32, <|!>$pred, -1");
  forms.add("match.any.sync.T =b32, $T, -1; match.all.sync.b32 =b32|=pred, $rare32, -1", {"b32", "b64"});
  forms.add("redux.sync.<add|min|max>.T =T, $T, -1", {"u32", "s32"});
  forms.add("redux.sync.<and|or|xor>.b32 =b32, $b32, -1");
  forms.add("elect.sync =b32|=pred, -1; activemask.b32 =b32");
  forms.add(
      "mov.u32 =u32, "
      "%<laneid|lanemask_eq|lanemask_lt|lanemask_le|lanemask_gt|lanemask_ge|tid.x|ntid.x|ctaid.x|nctaid.x|ntid.z>");
  forms.add("bar.red.popc.u32 =u32, 0, $pred; bar.red.<and|or>.pred =pred, 1, <|!>$rare");
}

void add_matrices(Forms& forms) {
  const auto mma = [&](const std::string& start, const std::string& sum, int sums, const std::string& factor, int a,
                       int b) {
    forms.add(start + " " + list_of("=" + sum, sums) + ", " + list_of("$" + factor, a) + ", " +
              list_of("$" + factor, b) + ", " + list_of("$tame-" + sum, sums));
  };
  const std::string start = "mma.sync.aligned.";
  for (const auto& [shape, registers] : {std::pair("m16n8k8", 1), std::pair("m16n8k16", 2)}) {
    mma(start + shape + ".row.col.f32.f16.f16.f32", "f32", 4, "tame-f16x2", 2 * registers, registers);
    mma(start + shape + ".row.col.f16.f16.f16.f16", "f16x2", 2, "tame-f16x2", 2 * registers, registers);
    mma(start + shape + ".row.col.f32.bf16.bf16.f32", "f32", 4, "tame-bf16x2", 2 * registers, registers);
  }
  mma(start + "m16n8k4.row.col.f32.tf32.tf32.f32", "f32", 4, "tame-f32", 2, 1);
  mma(start + "m16n8k8.row.col.f32.tf32.tf32.f32", "f32", 4, "tame-f32", 4, 2);
  mma(start + "m8n8k4.row.col.f64.f64.f64.f64", "f64", 2, "tame-f64", 1, 1);
  mma(start + "m16n8k8.row.col.f64.f64.f64.f64", "f64", 4, "tame-f64", 4, 2);
  mma(start + "m8n8k16.row.col.s32.<s8|u8>.<s8|u8>.s32", "s32", 2, "b32", 1, 1);
  mma(start + "m16n8k16.row.col<|.satfinite>.s32.s8.u8.s32", "s32", 4, "b32", 2, 1);
  mma(start + "m16n8k32.row.col.s32.s8.s8.s32", "s32", 4, "b32", 4, 2);

  const std::string fill = "st.shared.v4.b32 [%shared], {$b32, $b32, $b32, $b32}; bar.sync 0; ";
  for (const int count : {1, 2, 4}) {
    const std::string modifiers = ".sync.aligned.m8n8.x" + std::to_string(count) + "<|.trans>.shared.b16 ";
    forms.add(fmt::format("{}ldmatrix{}{}, [%shared]", fill, modifiers, list_of("=b32", count)));
    forms.add(fmt::format("{}stmatrix{}[%shared], {}; bar.sync 0; ld.shared.v4.b32 {}, [%shared]", fill, modifiers,
                          list_of("$b32", count), list_of("=b32", 4)));
  }
  forms.add("movmatrix.sync.aligned.m8n8.trans.b16 =b32, $b32");
  // PTX leaves the layout of wmma's fragments open, but programs have come to rely on these.
  forms.add(fill + "wmma.load.<a|b>.sync.aligned.<row|col>.m16n16k16.shared.f16 " + list_of("=b32", 8) +
            ", [tile], 16");
  forms.add(fill + "wmma.load.c.sync.aligned.<row|col>.m16n16k16.shared.f32 " + list_of("=b32", 8) + ", [tile], 16");
}

}  // namespace

std::vector<Form> all_forms() {
  Forms forms;
  for (const auto add : {add_integers, add_bits, add_floats, add_approximations, add_comparisons, add_conversions,
                         add_memory, add_warp_level, add_matrices})
    add(forms);
  return forms.all;
}

}  // namespace kernelscope::emulator

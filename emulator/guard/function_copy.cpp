#include "emulator/guard/function_copy.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "emulator/guard/records.h"

namespace kernelscope::emulator::guard {
namespace {

constexpr const char* kRegisters = R"(
.reg .pred %ks_good, %ks_p, %ks_split, %ks_watches;
.reg .b32 %ks_site, %ks_low, %ks_high, %ks_countdown, %ks_serial, %ks_dynamic, %ks_warp, %ks_depth;
.reg .b32 %ks_a32, %ks_b32, %ks_c32, %ks_safe32_<#0>;
.reg .b64 %ks_regions, %ks_nearest, %ks_size, %ks_base, %ks_bytes, %ks_stride, %ks_a64, %ks_b64, %ks_safe64_<#0>;
mov.pred %ks_good, 1; mov.b32 %ks_site, 0; mov.b32 %ks_low, 0; mov.b32 %ks_high, 0;
mov.b64 %ks_nearest, 0; mov.b64 %ks_size, 0; mov.b32 %ks_countdown, #1;)";

/// Finds the warp's word of shared memory for the deadlock check. Each warp clears its own, so the warps need not wait
/// for each other.
constexpr const char* kFindWarpWord = R"(setp.eq.u32 %ks_p, %ks_warp, #0; @%ks_p bra $ks_no_word;
mov.u32 %ks_a32, %tid.z; mov.u32 %ks_b32, %ntid.y; mov.u32 %ks_c32, %tid.y; mad.lo.u32 %ks_a32, %ks_a32, %ks_b32, %ks_c32;
mov.u32 %ks_b32, %ntid.x; mov.u32 %ks_c32, %tid.x; mad.lo.u32 %ks_a32, %ks_a32, %ks_b32, %ks_c32;
shr.u32 %ks_a32, %ks_a32, 5; mad.lo.u32 %ks_warp, %ks_a32, 8, %ks_warp;
mov.u32 %ks_a32, ks_guard_dynamic; add.u32 %ks_warp, %ks_warp, %ks_a32;
st.volatile.shared.u64 [%ks_warp], 0; bar.warp.sync -1;
$ks_no_word:)";

std::string with_hidden_arguments(std::string text, bool has_names) {
  for (const auto& [name, bits] : kHiddenArguments)
    text = append_to_list(text,
                          ".param .b" + std::to_string(bits) + (has_names ? std::string(" ks_passed_") + name : " _"));
  return text;
}

std::string kernel_entry(Context& context, const FunctionCopy& copy) {
  std::string text = code("mov.u64 %ks_regions, #0; cvta.global.u64 %ks_regions, %ks_regions;", kRegions);
  for (const auto& [name, offset] :
       {std::pair("serial", offsetof(LaunchHeader, serial)), std::pair("countdown", offsetof(LaunchHeader, countdown)),
        std::pair("dynamic", offsetof(LaunchHeader, dynamic_shared_bytes)),
        std::pair("warp", offsetof(LaunchHeader, warp_words)), std::pair("depth", offsetof(LaunchHeader, call_depth))})
    text += code("ld.param.u32 %ks_#0, [ks_launch+#1];", name, offset);
  if (copy.policy.watches_warps) text += code(kFindWarpWord, Word{kNoWarpWords});
  return text + count_down(context, copy.policy, copy.original->body.front(), 0);
}

std::string function_entry(Context& context, const FunctionCopy& copy) {
  std::string text;
  for (const auto& [name, bits] : kHiddenArguments) text += code("ld.param.b#0 %ks_#1, [ks_passed_#1];", bits, name);
  text += code("sub.s32 %ks_depth, %ks_depth, 1;");
  if (!copy.is_recursive) return text;
  // Recursion can run for ever without a loop, and a callee cannot hand its countdown back. So about one call in 64
  // checks the time limit, chosen by some bits of the cycle counter %clock.
  const ptx::Instruction& first = copy.original->body.front();
  text += enter_site(context.add_site(Site::Kind::kStackOverflow, first));
  text += code(R"(setp.lt.s32 %ks_p, %ks_depth, 0; @%ks_p bra $ks_stop;
mov.u32 %ks_a32, %clock; and.b32 %ks_a32, %ks_a32, 0x7E00; setp.eq.u32 %ks_p, %ks_a32, 0;
selp.b32 %ks_countdown, -1, %ks_countdown, %ks_p;)");
  return text + count_down(context, copy.policy, first, 0);
}

std::string add_regions(Context& context, const FunctionCopy& copy) {
  if (copy.regions.empty()) return {};
  std::string text = code(".local .align 8 .b8 ks_own_regions[#0];", sizeof(Region) * copy.regions.size());
  for (Word offset = 0; const ptx::Variable* variable : copy.regions) {
    const bool is_read_only = variable->space == Space::kParam && copy.original->is_kernel;
    const int rights =
        Region::kRead | (is_read_only ? 0 : Region::kWrite) | (variable->space == Space::kShared ? Region::kAtomic : 0);
    text += address_code(copy.original, *variable, true, "%ks_a64") +
            (is_dynamic_shared(*variable) ? code("cvt.u64.u32 %ks_b64, %ks_dynamic;")
                                          : code("mov.b64 %ks_b64, #0;", variable->bytes));
    text += code(R"(mov.u64 %ks_base, ks_own_regions; add.u64 %ks_base, %ks_base, #0;
st.local.u64 [%ks_base], %ks_a64; st.local.u64 [%ks_base+#1], %ks_b64; st.local.u32 [%ks_base+#2], #3;
st.local.u32 [%ks_base+#4], #5; st.local.u64 [%ks_base+#6], %ks_regions; cvta.local.u64 %ks_regions, %ks_base;)",
                 std::exchange(offset, offset + sizeof(Region)), offsetof(Region, bytes), offsetof(Region, rights),
                 rights, offsetof(Region, id), context.id_of(*variable), offsetof(Region, next));
  }
  return text;
}

/// The code at the end of a guarded function. A thread that has failed a check exits here, and the first to do so
/// writes the Record.
std::string ending(const FunctionCopy& copy) {
  const auto store = [](const char* type, Word offset, const std::string& value) {
    return code("st.volatile.global.#0 [#1+#2], #3;", type, kRecord, offset, value);
  };
  // The plain load comes first, since a million threads that all try the atomic would take long.
  std::string text = code(R"(@%ks_good ret;
$ks_stop:
ld.volatile.global.u32 %ks_a32, [#0+#1]; setp.ne.u32 %ks_p, %ks_a32, 0; @%ks_p exit;
atom.global.cas.b32 %ks_a32, [#0+#1], 0, %ks_site; setp.ne.u32 %ks_p, %ks_a32, 0; @%ks_p exit;)",
                          kRecord, offsetof(Record, site));
  if (!copy.policy.has_counted_barriers) text += store("s64", offsetof(Record, limit), "-1");
  text += store("u32", offsetof(Record, serial), "%ks_serial") + store("u32", offsetof(Record, address), "%ks_low") +
          store("u32", offsetof(Record, address) + 4, "%ks_high");
  for (Word offset = offsetof(Record, block);
       const char* special : {"ctaid.x", "ctaid.y", "ctaid.z", "tid.x", "tid.y", "tid.z"})
    text += code("mov.u32 %ks_a32, %#0;", special) + store("u32", std::exchange(offset, offset + 4), "%ks_a32");
  for (Word offset = offsetof(Record, bases); const auto& [variable, is_generic] : copy.checks.bases) {
    text += address_code(copy.original, *variable, is_generic, "%ks_a64") +
            store("u64", std::exchange(offset, offset + sizeof(Word)), "%ks_a64");
  }
  if (copy.checks.needs.has_lookups) {
    text += store("u64", offsetof(Record, bytes), "%ks_size") + code("setp.eq.u64 %ks_p, %ks_nearest, 0; @%ks_p exit;");
    for (Word offset = 0; offset < offsetof(Region, next); offset += sizeof(Word))
      text += code("ld.u64 %ks_a64, [%ks_nearest+#0];", offset) +
              store("u64", offsetof(Record, nearest) + offset, "%ks_a64");
  }
  return text + "exit;\n";
}

/// PTX that zeroes the results of an instruction that may be skipped. Otherwise a skipped load would keep its
/// register's old value, so ptxas would have to keep that value live and could not reuse the register.
std::string zero_results(const ptx::Function& function, const ptx::Instruction& instruction, const char* predicate) {
  if (!instruction.has_result()) return {};
  std::string text;
  for (const ptx::Operand& result : parts_or_whole(instruction.operands[0])) {
    if (result.kind != ptx::Operand::Kind::kRegister || result.name.empty()) continue;
    const Type type = function.registers[result.index];
    bool is_also_read = false;
    for (const ptx::Operand& operand : std::span(instruction.operands).subspan(1))
      operand.for_each_register([&](int index) { is_also_read = is_also_read || index == result.index; });
    if (type.bytes() == 1) continue;  // PTX cannot move a byte
    text += code("#0 mov.#1 #2, 0;", is_also_read ? std::string("@!") + predicate : "",
                 type.is_predicate() ? "pred" : "b" + std::to_string(8 * type.bytes()), result.name);
  }
  return text;
}

std::string patched(const Context& context, const ptx::Function& function, std::size_t index, const Patch& patch) {
  const ptx::Instruction& instruction = function.body[index];
  std::string text = patch.text.empty() ? std::string(instruction.text.in(context.text)) : patch.text;
  std::string predicate(instruction.predicate.in(context.text));
  if (!patch.is_conditional) return patch.before + predicate + text;
  if (patch.is_skippable) {
    const char* passes = patch.is_collective ? "%ks_p" : "%ks_good";
    text = zero_results(function, instruction, passes) + "@" + passes + " " + text;
    if (patch.is_collective) text = code("vote.sync.all.pred %ks_p, %ks_good, -1;") + text;
  }
  text = patch.before + text + "\n" + patch.after;
  if (predicate.empty()) return text;
  instruction.is_guard_negated ? predicate.erase(predicate.find('!'), 1) : predicate.insert(1, "!");
  return code("#0 bra $ks_skip#1;\n#2$ks_skip#1:", predicate, index, text);
}

}  // namespace

std::string heading_of(const Context& context, const FunctionCopy& copy) {
  const ptx::FunctionText& parts = copy.original->text;
  std::string text(ptx::Span{parts.whole.begin, parts.name.begin}.in(context.text));
  text += guarded_name(copy.original->name);
  const std::string parameters(parts.parameters.in(context.text));
  const std::string directives(ptx::Span{parts.parameters.end, parts.body}.in(context.text));
  if (!copy.original->is_kernel) return text + with_hidden_arguments(parameters, true) + directives;
  const Word bytes = sizeof(LaunchHeader) + (2 * sizeof(Word) * copy.checks.needs.checks.size());
  text = ".visible " + text + append_to_list(parameters, code(".param .align 8 .b8 ks_launch[#0]", bytes)) + directives;
  const bool has_limit = directives.find(".maxnreg") != std::string::npos;
  return copy.max_registers > 0 && !has_limit ? text + code(".maxnreg #0", copy.max_registers) : text;
}

std::string body_of(Context& context, const FunctionCopy& copy) {
  const ptx::Function& function = *copy.original;
  const ptx::FunctionText& parts = function.text;
  std::string entry = code(kRegisters, copy.checks.safe_registers + 1, kCountdown);
  entry += function.is_kernel ? kernel_entry(context, copy) : function_entry(context, copy);
  entry += code("setp.ne.u32 %ks_watches, %ks_warp, #0;", Word{kNoWarpWords}) + add_regions(context, copy);

  std::vector<std::pair<ptx::Span, std::string>> edits{{{parts.code, parts.code}, entry}};
  for (const auto& [index, patch] : copy.checks.patches) {
    const ptx::Instruction& instruction = function.body[index];
    edits.emplace_back(ptx::Span{instruction.predicate.begin, instruction.text.end},
                       patched(context, function, index, patch));
  }
  for (const ptx::Span prototype : parts.prototypes)
    edits.emplace_back(prototype, with_hidden_arguments(std::string(prototype.in(context.text)), false));
  edits.emplace_back(ptx::Span{parts.whole.end - 1, parts.whole.end}, ending(copy) + "}\n");
  std::ranges::stable_sort(edits, {}, [](const auto& edit) { return edit.first.begin; });
  std::string text;
  for (std::size_t done = parts.body; const auto& [span, replacement] : edits)
    text.append(ptx::Span{std::exchange(done, span.end), span.begin}.in(context.text)).append(replacement);
  return text;
}

}  // namespace kernelscope::emulator::guard

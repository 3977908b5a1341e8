#include "emulator/guard/control_checks.h"

#include <algorithm>
#include <utility>

#include "emulator/guard/records.h"

namespace kernelscope::emulator::guard {
namespace {

/// The least that an iteration takes from the countdown. Even the shortest loop may wait for memory each time.
constexpr Word kMinLoopWeight = 32;
/// What a call takes from the caller's countdown. The callee has a fresh countdown of its own, so its work would
/// otherwise go uncounted.
constexpr Word kCallWeight = kCountdown / 8;

// A warp deadlocks if some lanes wait in a shuffle for others, which wait at __syncthreads(). So where a warp is split,
// each side first says so in a word of shared memory: the low half has the lanes at the barrier, and the high half the
// lanes that a warp operation is waiting for. Whichever side comes second sees the other's bits and ends its threads,
// and that lets the first side go on.
constexpr const char* kBeforeWaiting = R"(setp.ne.and.u32 %ks_split, %ks_a32, #1, %ks_watches;
@!%ks_split bra $ks_whole#0;
mov.b32 %ks_b32, 0; mov.b64 %ks_a64, {#2}; atom.shared.or.b64 %ks_a64, [%ks_warp], %ks_a64;
mov.b64 {#3}, %ks_a64; and.b32 %ks_b32, %ks_b32, %ks_a32; setp.ne.u32 %ks_p, %ks_b32, 0;
@%ks_p bra $ks_stop;
$ks_whole#0:)";

class ControlChecker {
 public:
  ControlChecker(Context& context, const ptx::Function& function, const CallGraph& calls, const Policy& policy,
                 std::map<std::size_t, Patch>& patches)
      : context_(&context), function_(&function), calls_(&calls), policy_(policy), patches_(&patches) {}

  void check(std::size_t index) {
    const ptx::Instruction& instruction = function_->body[index];
    if (instruction.is({"bra", "brx"})) check_branch(index);
    if (instruction.is({"call"})) check_call(index);
    if (instruction.is({"ret", "exit"})) (*patches_)[index].before = code("@!%ks_good bra $ks_stop;");
    if (instruction.is({"trap", "brkpt"})) stop_at(index, Site::Kind::kTrap, "");
    if (instruction.is({"nanosleep"}))
      (*patches_)[index].before = count_down(*context_, policy_, instruction, kCallWeight);
    if (policy_.watches_warps && (is_block_barrier(instruction) || is_warp_operation(instruction))) watch_warp(index);
  }

 private:
  void stop_at(std::size_t index, Site::Kind kind, const std::string& first) {
    (*patches_)[index] = {.before = enter_site(context_->add_site(kind, function_->body[index])) + first,
                          .text = "bra $ks_stop;",
                          .is_conditional = true};
  }

  /// Every loop has a branch that goes back in the text.
  void check_branch(std::size_t index) {
    const ptx::Instruction& branch = function_->body[index];
    std::span<const ptx::Operand> targets = branch.operands;
    const auto table = function_->branch_tables.find(targets.empty() ? "" : targets.back().name);
    if (table != function_->branch_tables.end()) {
      targets = table->second;
      (*patches_)[index] = {.before = enter_site(context_->add_site(Site::Kind::kTrap, branch)) +
                                      code("setp.ge.u32 %ks_p, #0, #1; @%ks_p bra $ks_stop;",
                                           spelling_of(branch.operands[0]), targets.size()),
                            .is_conditional = true};
    }
    std::size_t earliest = index + 1;
    for (const ptx::Operand& target : targets) {
      if (target.kind == ptx::Operand::Kind::kLabel) earliest = std::min<std::size_t>(earliest, target.index);
    }
    if (earliest <= index)
      (*patches_)[index].before += count_down(*context_, policy_, branch, std::max(index - earliest, kMinLoopWeight));
  }

  void replace_assertion(std::size_t index, const Call& call) {
    std::string message;
    for (std::size_t i = index; i-- > 0 && !function_->body[i].is({"call"});) {
      const ptx::Instruction& store = function_->body[i];
      if (!store.is({"st"}) || store.operands.size() != 2 || store.operands[0].parts.empty()) continue;
      const ptx::Operand& to = store.operands[0].parts[0];
      const auto argument = std::ranges::find(call.arguments, to.index, &ptx::Operand::index);
      if (to.kind != ptx::Operand::Kind::kVariable || argument == call.arguments.end()) continue;
      const bool is_message =
          argument == call.arguments.begin() && store.operands[1].kind == ptx::Operand::Kind::kRegister;
      if (is_message) message = keep_address(store.operands[1].name, 64);
      (*patches_)[i].text = " ";
    }
    stop_at(index, Site::Kind::kAssert, message);
  }

  void check_call(std::size_t index) {
    const ptx::Instruction& instruction = function_->body[index];
    const Call call(instruction);
    const std::string& callee = call.callee->name;
    if (callee == "__assertfail") {
      replace_assertion(index, call);
      return;
    }
    Patch& patch = (*patches_)[index] = {.is_skippable = true, .is_conditional = true};
    // Only some of the warp's lanes may make the call now, so it loses its `.uni`.
    patch.text = "call" + std::string(instruction.text.in(context_->text).substr(instruction.opcode.size()));
    const std::size_t name_at = patch.text.find(callee, instruction.has_result() ? patch.text.find(')') : 4);
    const Functions targets = calls_->targets_of(*function_, call);
    if (callee == "malloc") patch.text.insert(name_at, "ks_guard_");
    if (targets.empty() && !call.is_indirect()) return;
    const std::string target = call.is_indirect() ? "%ks_b64" : guarded_name(callee);
    patch.text.replace(name_at, callee.size(), call.has_argument_list ? target : target + ", ()");
    for (const auto& [name, bits] : kHiddenArguments)
      patch.text = append_to_list(patch.text, std::string("%ks_") + name);
    patch.before = code("sub.s32 %ks_countdown, %ks_countdown, #0;", kCallWeight);
    if (!call.is_indirect()) return;
    // Function pointers still hold the addresses of the original functions, so that both copies of a kernel can work on
    // the same memory. The call therefore translates the pointer into that of the guarded copy.
    patch.before += enter_site(context_->add_site(Site::Kind::kCall, instruction)) + code("mov.b64 %ks_b64, 0;");
    for (const ptx::Function* each : targets) {
      patch.before += code(R"(mov.u64 %ks_a64, #0; setp.eq.u64 %ks_p, %ks_a64, #1;
mov.u64 %ks_a64, #2; selp.b64 %ks_b64, %ks_a64, %ks_b64, %ks_p;)",
                           each->name, callee, guarded_name(each->name));
    }
    patch.before += code("setp.ne.and.u64 %ks_good, %ks_b64, 0, %ks_good;");
  }

  void watch_warp(std::size_t index) {
    const ptx::Instruction& instruction = function_->body[index];
    const std::size_t site = context_->add_site(Site::Kind::kDeadlock, instruction);
    Patch& patch =
        (*patches_)[index] = {.before = enter_site(site) + code("activemask.b32 %ks_a32;"), .is_conditional = true};
    if (is_block_barrier(instruction)) {
      patch.before += code(kBeforeWaiting, site, -1, "%ks_a32, %ks_b32", "%ks_c32, %ks_b32");
      patch.after = code("@%ks_split red.shared.and.b64 [%ks_warp], 0xFFFFFFFF00000000;");
      return;
    }
    patch.before +=
        code("not.b32 %ks_a32, %ks_a32; and.b32 %ks_a32, %ks_a32, #0;", spelling_of(instruction.operands.back())) +
        code(kBeforeWaiting, site, 0, "%ks_b32, %ks_a32", "%ks_b32, %ks_c32");
    patch.after = code(R"(mov.u32 %ks_a32, %lanemask_eq; mov.b32 %ks_b32, 0; mov.b64 %ks_a64, {%ks_b32, %ks_a32};
not.b64 %ks_a64, %ks_a64; @%ks_split red.shared.and.b64 [%ks_warp], %ks_a64;)");
  }

  Context* context_;
  const ptx::Function* function_;
  const CallGraph* calls_;
  Policy policy_;
  std::map<std::size_t, Patch>* patches_;
};

bool is_any_block_barrier(const ptx::Instruction& instruction) {
  return instruction.is({"bar", "barrier"}) && !instruction.has(".warp") && !instruction.has(".cluster");
}

}  // namespace

std::string append_to_list(std::string text, const std::string& more) {
  const std::size_t end = text.rfind(')');
  if (end == std::string::npos) return text + "(" + more + ")";
  const bool is_empty = text[text.find_last_not_of(" \t\r\n", end - 1)] == '(';
  return text.insert(end, is_empty ? more : ", " + more);
}

// The first thread of a launch to look at the clock finds another launch's serial number in Record::started, and puts
// the present time there. So the GPU times each launch itself, however long that has waited in the queue.
std::string count_down(Context& context, const Policy& policy, const ptx::Instruction& at, Word weight) {
  const std::size_t site = context.add_site(Site::Kind::kLoop, at);
  return code("sub.s32 %ks_countdown, %ks_countdown, #0; setp.ge.s32 %ks_p, %ks_countdown, 0; @%ks_p bra $ks_on#1;",
              weight, site) +
         enter_site(site) +
         code(R"(mov.b32 %ks_countdown, #0; ld.volatile.global.v2.u64 {%ks_a64, %ks_b64}, [#1];
mov.u64 %ks_base, %globaltimer; shr.u64 %ks_base, %ks_base, 10; shl.b64 %ks_base, %ks_base, 16;
cvt.u64.u32 %ks_bytes, %ks_serial; or.b64 %ks_base, %ks_base, %ks_bytes; sub.s64 %ks_a64, %ks_base, %ks_a64;
and.b64 %ks_bytes, %ks_a64, 0xFFFF; setp.ne.u64 %ks_p, %ks_bytes, 0;
@%ks_p st.volatile.global.u64 [#1], %ks_base; selp.b64 %ks_a64, 0, %ks_a64, %ks_p;
#2 @%ks_p bra $ks_stop;
$ks_on#3:)",
              kCountdown, kRecord,
              policy.has_counted_barriers ? "setp.gt.s64 %ks_p, %ks_a64, %ks_b64;"
                                          : "setp.gt.or.s64 %ks_p, %ks_a64, %ks_b64, !%ks_good;",
              site);
}

bool is_counted_barrier(const ptx::Instruction& instruction) {
  return is_any_block_barrier(instruction) && instruction.operands.size() > (instruction.has(".red") ? 3 : 1);
}

bool is_block_barrier(const ptx::Instruction& instruction) {
  return is_any_block_barrier(instruction) && !is_counted_barrier(instruction);
}

bool is_warp_operation(const ptx::Instruction& instruction) {
  return (instruction.is({"shfl", "vote", "match", "redux"}) || instruction.opcode.starts_with("bar.warp")) &&
         instruction.has(".sync") && !instruction.operands.empty();
}

void check_control(Context& context, const ptx::Function& function, const CallGraph& calls, const Policy& policy,
                   std::map<std::size_t, Patch>& patches) {
  ControlChecker checker(context, function, calls, policy, patches);
  // The last `ret` is the parser's own, and is not in the text.
  for (std::size_t i = 0; i + 1 < function.body.size(); ++i) checker.check(i);
}

}  // namespace kernelscope::emulator::guard

#include "emulator/guard/access_checks.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "emulator/guard/origins.h"
#include "emulator/guard/records.h"
#include "emulator/guard/touches.h"

namespace kernelscope::emulator::guard {
namespace {

/// Accesses in one basic block that use the same base address with different constant offsets. An unrolled loop makes
/// many of these, and one check of the lowest and the highest offset covers them all.
struct Group {
  std::vector<std::pair<std::size_t, Touch>> members;  // each with its instruction's index
  Origin origin;
  std::int64_t first = 0;  // the offsets that they span
  std::int64_t end = 0;
  Word alignment = 1;

  [[nodiscard]] const Touch& leader() const { return members.front().second; }
  [[nodiscard]] const ptx::Operand& base() const { return leader().address->parts[0]; }
  [[nodiscard]] Word span() const { return end - first; }
  /// What is added to the base before its alignment is tested.
  [[nodiscard]] Word phase() const { return members.size() == 1 ? leader().address->value % alignment : 0; }
  [[nodiscard]] bool has(Access access) const {
    return std::ranges::any_of(members, [&](const auto& member) { return member.second.access == access; });
  }
  [[nodiscard]] bool writes() const { return has(Access::kWrite) || has(Access::kAtomic); }

  void add(std::size_t instruction, const Touch& touch) {
    const auto offset = static_cast<std::int64_t>(touch.address->value);
    const auto last = offset + static_cast<std::int64_t>(touch.bytes);
    first = members.empty() ? offset : std::min(first, offset);
    end = members.empty() ? last : std::max(end, last);
    alignment = std::max(alignment, touch.alignment);
    members.emplace_back(instruction, touch);
  }
};

std::set<int> branch_targets(const ptx::Function& function) {
  std::set<int> targets;
  const auto add = [&](const std::vector<ptx::Operand>& operands) {
    for (const ptx::Operand& operand : operands) {
      if (operand.kind == ptx::Operand::Kind::kLabel) targets.insert(operand.index);
    }
  };
  for (const ptx::Instruction& instruction : function.body) add(instruction.operands);
  for (const auto& [name, table] : function.branch_tables) add(table);
  return targets;
}

class AccessChecker {
 public:
  AccessChecker(Context& context, const ptx::Function& function)
      : context_(&context), function_(&function), origins_(context.module, function) {}

  AccessChecks run() {
    for (const Group& group : find_groups()) check(group);
    return std::move(result_);
  }

 private:
  std::vector<Group> find_groups() {
    const std::set<int> targets = branch_targets(*function_);
    std::vector<Group> groups;
    std::map<int, std::size_t> open;  // by their base register
    for (std::size_t i = 0; i < function_->body.size(); ++i) {
      const ptx::Instruction& instruction = function_->body[i];
      if (targets.contains(static_cast<int>(i)) || instruction.is({"bra", "brx", "call", "ret", "exit", "trap"}))
        open.clear();
      const std::optional<std::vector<Touch>> touches = touches_of(*function_, instruction);
      if (!touches) leave_unchecked(i);
      for (const Touch& touch : touches.value_or(std::vector<Touch>())) {
        const ptx::Operand& base = touch.address->parts[0];
        const bool can_share = base.kind == ptx::Operand::Kind::kRegister && instruction.guard < 0 && touch.bytes > 0 &&
                               touch.address->value % touch.alignment == 0;
        const auto found = can_share ? open.find(base.index) : open.end();
        if (found != open.end() && groups[found->second].leader().space == touch.space) {
          groups[found->second].add(i, touch);
          continue;
        }
        if (can_share) open[base.index] = groups.size();
        groups.emplace_back(Group{{}, origins_.of(base)}).add(i, touch);
      }
      if (instruction.has_result()) instruction.operands[0].for_each_register([&](int index) { open.erase(index); });
    }
    return groups;
  }

  void leave_unchecked(std::size_t index) {
    const ptx::Instruction& instruction = function_->body[index];
    context_->result.unchecked.emplace_back(ptx::source_line(context_->module, instruction.location),
                                            instruction.opcode);
    result_.needs.writes_anywhere = true;
  }

  /// Whether the root's name is in scope throughout the function. A variable that inline assembly declares may not be.
  [[nodiscard]] bool is_in_scope(const Root& root) const {
    const ptx::Variable* own = function_->variables.data();
    const bool is_own =
        std::less_equal()(own, root.variable) && std::less()(root.variable, own + function_->variables.size());
    if (is_own) return root.variable < own + function_->text.outer_variables;
    return root.variable == nullptr || root.variable->name.find(' ') == std::string::npos;
  }

  [[nodiscard]] bool allows(const Root& root, const Group& group) {
    const Space space = group.leader().space;
    if (root.variable == nullptr) return space == Space::kGlobal || space == Space::kGeneric;
    const Space own = root.variable->space;
    if (own == Space::kParam && !function_->is_kernel)
      return !group.has(Access::kAtomic) && (space == own || space == Space::kLocal || space == Space::kGeneric);
    const bool is_writable = own == Space::kParam
                                 ? !is_in_scope(root)
                                 : context_->result.variables[context_->id_of(*root.variable)].is_writable;
    return (space == own || space == Space::kGeneric) && (is_writable || !group.writes()) &&
           (own != Space::kLocal || !group.has(Access::kAtomic));
  }

  /// Whether the accesses are known to be in bounds and aligned without running, so that they need no check.
  static bool is_proved(const Group& group) {
    const Origin& origin = group.origin;
    const ptx::Variable* variable = origin.roots.begin()->variable;
    if (origin.roots.size() > 1 || variable == nullptr || !origin.exact) return false;
    const Word first = *origin.exact + group.first;
    // The assembler itself lays out the parameters that are named.
    const bool is_aligned =
        (variable->alignment >= group.alignment && (*origin.exact + group.phase()) % group.alignment == 0) ||
        (variable->space == Space::kParam && group.base().kind != ptx::Operand::Kind::kRegister);
    return is_aligned && first <= variable->bytes && group.span() <= variable->bytes - first;
  }

  void check(const Group& group) {
    if (group.origin.kind == Origin::Kind::kSystem) return;
    const std::set<Root>& roots = group.origin.roots;
    const bool is_traced = !roots.empty() && group.leader().bytes > 0 &&
                           std::ranges::all_of(roots, [&](const Root& root) { return allows(root, group); });
    if (group.writes()) note_writes(is_traced ? roots : std::set<Root>());
    if (is_traced && is_proved(group)) return;
    if (!std::ranges::all_of(roots, [&](const Root& root) { return is_in_scope(root); })) {
      leave_unchecked(group.members.front().first);
      return;
    }
    const bool has_capacity = result_.needs.checks.size() + roots.size() <= kMaxArgumentChecks &&
                              result_.bases.size() + roots.size() <= kMaxBases;
    Site site;
    for (const auto& [index, touch] : group.members) {
      site.members.push_back({ptx::source_line(context_->module, function_->body[index].location), touch.access,
                              touch.address->value, touch.bytes, touch.alignment});
    }
    const Base base = base_of(group);
    std::string check = base.code + enter_site(context_->result.sites.size() + 1);
    check += is_traced && has_capacity ? compare(group, base, site) : look_up(group, base);
    context_->add_site(std::move(site));
    result_.patches[group.members.front().first].before += check;
    skip_or_redirect(group, base, is_traced && has_capacity);
  }

  void note_writes(const std::set<Root>& roots) {
    if (roots.empty()) result_.needs.writes_anywhere = true;
    for (const Root& root : roots) {
      if (root.variable == nullptr) result_.needs.written_arguments.insert(root.argument);
      if (root.variable != nullptr && root.variable->space == Space::kGlobal)
        result_.needs.written_variables.insert(context_->id_of(*root.variable));
    }
  }

  /// The register that holds a group's address.
  struct Base {
    std::string name;
    int bits = 64;
    std::string code{};  // that sets it
  };

  [[nodiscard]] Base base_of(const Group& group) const {
    const ptx::Operand& base = group.base();
    if (base.kind == ptx::Operand::Kind::kRegister)
      return {base.name, function_->registers[base.index].is_wide() ? 64 : 32};
    if (group.origin.roots.empty()) return {"%ks_base", 64, code("mov.u64 %ks_base, #0;", spelling_of(base))};
    return {"%ks_base", 64,
            address_code(function_, *group.origin.roots.begin()->variable, group.leader().space == Space::kGeneric,
                         "%ks_base") +
                code("add.s64 %ks_base, %ks_base, #0;", base.value)};
  }

  static std::size_t index_in(auto& list, const auto& item) {
    const auto index = static_cast<std::size_t>(std::ranges::find(list, item) - list.begin());
    if (index == list.size()) list.push_back(item);
    return index;
  }

  /// The subtraction wraps round for an address below the array, so one unsigned comparison tests both ends.
  std::string compare(const Group& group, const Base& base, Site& site) {
    site.address_bits = base.bits;
    const Root& first = *group.origin.roots.begin();
    const bool is_aligned =
        group.alignment == 1 || (group.origin.roots.size() == 1 && group.phase() == 0 &&
                                 group.origin.zero_bits >= std::countr_zero(group.alignment) &&
                                 (first.variable == nullptr || first.variable->alignment >= group.alignment));
    const bool is_generic = group.leader().space == Space::kGeneric;
    const bool has_one_root = group.origin.roots.size() == 1;
    std::string text = keep_address(base.name, base.bits) + (has_one_root ? "" : code("mov.pred %ks_p, 0;"));
    for (const Root& root : group.origin.roots) {
      if (root.variable == nullptr) {
        const std::size_t index =
            index_in(result_.needs.checks, ArgumentCheck{root.argument, static_cast<Word>(group.first), group.span(),
                                                         is_aligned ? group.alignment : 1, group.writes()});
        const Word offset = sizeof(LaunchHeader) + (2 * sizeof(Word) * index);
        text += code("ld.param.u64 %ks_a64, [ks_launch+#0]; ld.param.u64 %ks_b64, [ks_launch+#1];", offset,
                     offset + sizeof(Word));
        site.roots.push_back({.place = root.argument});
      } else {
        text += address_code(function_, *root.variable, is_generic, "%ks_a" + std::to_string(base.bits), base.bits);
        text += code("sub.s#0 %ks_a#0, %ks_a#0, #1;", base.bits, group.first) + size_code(*root.variable, base.bits);
        text += code("sub.s#0 %ks_b#0, %ks_b#0, #1; max.s#0 %ks_b#0, %ks_b#0, 0;", base.bits, group.span() - 1);
        site.roots.push_back(
            {context_->id_of(*root.variable), index_in(result_.bases, std::pair(root.variable, is_generic))});
      }
      text += code("sub.s#0 %ks_a#0, #1, %ks_a#0; setp.lt.#2.u#0 #3, %ks_a#0, %ks_b#0, #3;", base.bits, base.name,
                   has_one_root ? "and" : "or", has_one_root ? "%ks_good" : "%ks_p");
    }
    if (!has_one_root) text += code("and.pred %ks_good, %ks_good, %ks_p;");
    if (is_aligned) return text;
    return text +
           code(
               "add.s#0 %ks_a#0, #1, #2; and.b#0 %ks_a#0, %ks_a#0, #3; setp.eq.and.u#0 %ks_good, %ks_a#0, 0, %ks_good;",
               base.bits, base.name, group.phase(), group.alignment - 1);
  }

  static std::string size_code(const ptx::Variable& variable, int bits) {
    if (!is_dynamic_shared(variable)) return code("mov.b#0 %ks_b#0, #1;", bits, variable.bytes);
    return code(bits == 32 ? "mov.b32 %ks_b32, %ks_dynamic;" : "cvt.u64.u32 %ks_b64, %ks_dynamic;");
  }

  std::string look_up(const Group& group, const Base& base) {
    constexpr std::array kToGeneric{"", "", "cvta.shared", "cvta.local", "cvta.const", "cvta.param"};
    result_.needs.has_lookups = true;
    const Touch& touch = group.leader();
    const Space space = touch.space == Space::kParam && !function_->is_kernel ? Space::kLocal : touch.space;
    std::string text = code(base.bits == 32 ? "cvt.u64.u32 %ks_base, #0;" : "mov.b64 %ks_base, #0;", base.name);
    if (space > Space::kGlobal)
      text += code("#0.u64 %ks_base, %ks_base;", kToGeneric.at(static_cast<std::size_t>(space)));
    text += code("mov.b64 %ks_stride, 0;") +
            (touch.bytes > 0 ? code("mov.b64 %ks_bytes, #0;", group.span()) : touch.size_code);
    const int rights = Region::kRead | (group.writes() ? Region::kWrite : 0) |
                       (group.has(Access::kAtomic) ? Region::kAtomic : 0) |
                       (space == Space::kGlobal ? Region::kGlobal : 0);
    return text + keep_address("%ks_base", 64) +
           code(R"(selp.b64 %ks_size, %ks_bytes, %ks_size, %ks_good;
add.s64 %ks_a64, %ks_base, #0; or.b64 %ks_a64, %ks_a64, %ks_stride; and.b64 %ks_stride, %ks_a64, #1;
add.s64 %ks_a64, %ks_base, #2; mov.b32 %ks_a32, #3;
call (%ks_b64), ks_guard_look_up, (%ks_regions, %ks_a64, %ks_bytes, %ks_a32, %ks_stride);
selp.b64 %ks_nearest, %ks_b64, %ks_nearest, %ks_good; setp.eq.and.u64 %ks_good, %ks_b64, 0, %ks_good;)",
                group.phase(), group.alignment - 1, group.first, rights);
  }

  /// A load that may be skipped needs an extra instruction to give its register a value. Tiled kernels load from shared
  /// memory so often that this would slow them down. So after a failed check, such loads are redirected to the start of
  /// their array instead. Returns the register with the address to use, or an empty string if the group cannot be
  /// redirected.
  std::string redirection(const Group& group, const Base& base) {
    const ptx::Variable* variable = group.origin.roots.begin()->variable;
    const std::int64_t first = group.first & -static_cast<std::int64_t>(group.alignment);
    if (variable == nullptr || group.leader().space != Space::kShared || group.members.size() < 2 ||
        variable->alignment < group.alignment || std::cmp_greater(group.end - first, variable->bytes))
      return {};
    std::string safe = "%ks_safe" + std::to_string(base.bits) + "_" + std::to_string(result_.safe_registers++);
    result_.patches[group.members.front().first].before +=
        address_code(function_, *variable, false, safe, base.bits) +
        code("sub.s#0 #1, #1, #2; selp.b#0 #1, #3, #1, %ks_good;", base.bits, safe, first, base.name);
    return safe;
  }

  void skip_or_redirect(const Group& group, const Base& base, bool is_traced) {
    const std::string safe = is_traced ? redirection(group, base) : "";
    for (const auto& [index, touch] : group.members) {
      const ptx::Instruction& instruction = function_->body[index];
      Patch& patch = result_.patches[index];
      patch.is_conditional = true;
      if (!safe.empty() && instruction.is({"ld"})) {
        patch.text = instruction.text.in(context_->text);
        patch.text.replace(patch.text.find(base.name, patch.text.find('[')), base.name.size(), safe);
        continue;
      }
      patch.is_skippable = true;
      patch.is_collective = touch.is_collective;
    }
  }

  Context* context_;
  const ptx::Function* function_;
  Origins origins_;
  AccessChecks result_;
};

}  // namespace

AccessChecks check_accesses(Context& context, const ptx::Function& function) {
  return AccessChecker(context, function).run();
}

}  // namespace kernelscope::emulator::guard

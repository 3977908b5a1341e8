#include "emulator/analysis/facts.h"

#include <algorithm>
#include <cstdio>

#include "emulator/analysis/dataflow.h"

namespace kernelscope::emulator {
namespace {

bool has_any(const ptx::Instruction& instruction, std::initializer_list<std::string_view> modifiers) {
  return std::ranges::any_of(modifiers, [&](std::string_view each) { return instruction.has(each); });
}

int flops_of(const ptx::Instruction& instruction) {
  if (instruction.has(".mma") || instruction.name() == "mma") {
    int m = 0;
    int n = 0;
    int k = 0;
    const char* shape =
        instruction.opcode.c_str() + std::min(instruction.opcode.rfind(".m"), instruction.opcode.size());
    std::sscanf(shape, ".m%2dn%2dk%3d", &m, &n, &k);  // NOLINT(bugprone-unchecked-string-to-number-conversion)
    return has_any(instruction, {".s32"}) ? 0 : 2 * m * n * k / kWarpSize;
  }
  const std::optional<Type> type =
      type_named(std::string_view(instruction.opcode).substr(instruction.opcode.rfind('.') + 1));
  if (!type || !type->is_float()) return 0;
  if (instruction.is({"fma", "mad"})) return 2 * type->count;
  return instruction.is({"add", "sub", "mul", "div", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"})
             ? type->count
             : 0;
}

InstructionFacts::Kind kind_of(const DecodedInstruction& decoded) {
  using enum InstructionFacts::Kind;
  const ptx::Instruction& instruction = *decoded.source;
  if (decoded.form.element_bytes > 0) return instruction.is({"cp"}) ? kCopy : kAccess;
  if (instruction.is({"shfl"})) return kShuffle;
  if (instruction.is({"vote", "match", "redux", "elect"}) || instruction.has(".warp")) return kWarpOperation;
  if (instruction.is({"bar", "barrier"})) return kBarrier;
  if (instruction.is({"fence", "membar"})) return kFence;
  if (instruction.is({"brx"}) || (instruction.is({"bra"}) && instruction.guard >= 0)) return kBranch;
  if (instruction.is({"selp"})) return kSelect;
  if (instruction.is({"and", "or"})) return instruction.is({"or"}) ? kOr : kAnd;
  return instruction.is({"mov", "prmt", "bfi"}) ? kPack : kOther;
}

/// Works through the instructions of one function.
class FactFinder {
 public:
  FactFinder(const Kernel& kernel, const DecodedFunction& function, bool is_optimized, KernelFacts& all)
      : kernel_(&kernel), function_(&function), flow_(*function.source), is_optimized_(is_optimized), all_(&all) {}

  void add(const DecodedInstruction& decoded) {
    const ptx::Instruction& instruction = *decoded.source;
    InstructionFacts facts{.kind = kind_of(decoded), .flops = flops_of(instruction)};
    const ptx::SourceLine line = kernel_->source_of(kernel_->ops[decoded.op]);
    facts.line = all_->lines.try_emplace({line.file, line.line}, all_->lines.size()).first->second;
    all_->has_users_code |= !line.is_library;
    note_registers(instruction, facts);
    note_order(decoded, facts);
    if (facts.kind == InstructionFacts::Kind::kAccess) note_access(decoded, line, facts);
    note_reconvergence(instruction, facts);
    note_effects(instruction);
    facts.needs_check = facts.kind >= InstructionFacts::Kind::kFence && decoded.form.address.space != Space::kParam;
    indices_[index_of(instruction)] = all_->instructions.size();
    all_->instructions.push_back(std::move(facts));
  }

  void finish() {
    for (const auto& [instruction, number] : reconvergence_points_) {
      if (!indices_.contains(instruction)) continue;
      InstructionFacts& facts = all_->instructions[indices_.at(instruction)];
      facts.reconvergence_point = number;
      facts.needs_check = true;
    }
    // The compiler often peels off a loop's first iteration, and that copy of a load is outside the loop. So if any
    // volatile load on a line is a spin-wait, all those on the line count as reading a flag.
    for (const auto& [index, line] : volatile_loads_) {
      if (polling_lines_.contains(line)) all_->instructions[index].strength = Strength::kAtomic;
    }
  }

 private:
  [[nodiscard]] int index_of(const ptx::Instruction& instruction) const {
    return static_cast<int>(&instruction - function_->source->body.data());
  }

  int number_of(int reg) {
    // In optimized code, registers that share their storage also share a number. A taint is then soon overwritten,
    // which lets the warp return to the fast path.
    if (is_optimized_ && !flow_.is_assigned(reg)) return kNoRegister;
    const auto [entry, is_new] =
        numbers_.try_emplace(is_optimized_ ? static_cast<int>(function_->places[reg]) : reg, all_->registers);
    all_->registers += is_new ? 1 : 0;
    return entry->second;
  }

  int number_of(const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::kRegister ? number_of(operand.index) : kNoRegister;
  }

  void note_access(const ptx::Instruction& instruction, InstructionFacts& facts) {
    const std::size_t at = instruction.has_result() ? 1 : 0;
    facts.address = number_of(instruction.operands[at].parts[0]);
    for (const ptx::Operand& element : instruction.operands[0].elements())
      if (at == 1) facts.results.push_back(number_of(element));
    if (instruction.is({"ld", "ldu"})) return;
    for (const ptx::Operand& element : instruction.operands[at + 1].elements())
      facts.sources.push_back(number_of(element));
  }

  void note_registers(const ptx::Instruction& instruction, InstructionFacts& facts) {
    using enum InstructionFacts::Kind;
    if (instruction.guard >= 0) facts.guard = number_of(instruction.guard);
    if (facts.kind == kAccess) {
      note_access(instruction, facts);
      return;
    }
    for (const int reg : results_of(instruction)) facts.results.push_back(number_of(reg));
    if (facts.kind == kSelect || facts.kind == kAnd || facts.kind == kOr || facts.kind == kShuffle) {
      for (const ptx::Operand& operand : std::span(instruction.operands).subspan(1)) {
        facts.sources.push_back(number_of(operand));
        // A constant's value is never read from here, so kFramePointer, which every warp has, stands in for it.
        facts.operands.push_back(
            operand.kind == ptx::Operand::Kind::kRegister
                ? Value{function_->places[operand.index], function_->source->registers[operand.index]}
                : Value{kFramePointer, kB32});
      }
    } else if (facts.kind != kBarrier && !instruction.is({"call"})) {
      for (const int reg : sources_of(instruction)) facts.sources.push_back(number_of(reg));
    }
    for (int mode = 0; const char* name : {".up", ".down", ".bfly"}) {
      if (facts.kind == kShuffle && instruction.has(name)) facts.shuffle = static_cast<Shuffle>(mode);
      ++mode;
    }
  }

  void note_order(const DecodedInstruction& decoded, InstructionFacts& facts) {
    const ptx::Instruction& instruction = *decoded.source;
    const bool tells_barrier = instruction.opcode.find("mbarrier") != std::string::npos;
    const bool is_atomic = instruction.is({"atom", "red"});
    facts.has_block_scope = instruction.has(".cta");
    facts.releases = tells_barrier || has_any(instruction, {".release", ".acq_rel"});
    if (is_atomic || instruction.is({"mbarrier"}) || has_any(instruction, {".relaxed", ".acquire", ".release"})) {
      facts.strength = Strength::kAtomic;
    } else if (facts.kind == InstructionFacts::Kind::kAccess && has_any(instruction, {".volatile", ".cv", ".cg"})) {
      facts.strength = Strength::kVolatile;
    }
    // Any atomic or volatile read whose value is used counts as an acquire. Programs often leave out the fence after
    // reading a flag, and that works on GPUs.
    facts.acquires = facts.strength != Strength::kPlain &&
                     std::ranges::any_of(results_of(instruction), [&](int reg) { return flow_.is_used(reg); });
    has_fenced_ |= facts.kind == InstructionFacts::Kind::kFence;
    const bool counts_threads = facts.kind == InstructionFacts::Kind::kBarrier && instruction.operands.size() % 2 == 0;
    all_->synchronizes |= facts.releases || facts.kind == InstructionFacts::Kind::kFence || counts_threads;
  }

  void note_access(const DecodedInstruction& decoded, const ptx::SourceLine& line, InstructionFacts& facts) {
    const ptx::Instruction& instruction = *decoded.source;
    const ptx::Operand& base = instruction.operands[instruction.has_result() ? 1 : 0].parts[0];
    if (base.kind == ptx::Operand::Kind::kRegister) {
      const Dataflow::LocalArray array = flow_.local_array_behind(base.index);
      if (function_->locals.contains(array.variable))
        facts.local_array = {function_->locals.at(array.variable).offset + array.offset, array.bytes};
    }
    const bool writes = decoded.form.access != Access::kRead;
    note_read_modify_write(decoded, facts);
    facts.is_counted = !has_any(instruction, {".const", ".param"});
    facts.replaces = instruction.has(".exch");
    if (facts.strength == Strength::kVolatile) {
      // A volatile access counts as atomic if it seems to be a flag, as a write after a fence does. In unoptimized
      // code, calls hide the loops and fences that would show this, so there it is assumed.
      if (!is_optimized_ || line.is_library || (writes && has_fenced_)) facts.strength = Strength::kAtomic;
      if (!writes) volatile_loads_.emplace_back(all_->instructions.size(), FileAndLine(line.file, line.line));
      if (flow_.ends_own_loop(index_of(instruction))) polling_lines_.emplace(line.file, line.line);
    }
    // A library's own kernels are trusted to know when their flags need no fence.
    if (line.is_library && decoded.form.access == Access::kWrite && facts.strength == Strength::kAtomic)
      all_->synchronizes = facts.releases = true;
    if (writes) return;
    const bool is_piece =
        decoded.form.elements.size() > 1 || decoded.form.element_bytes < 4 || has_siblings(instruction);
    for (unsigned bit = 1; const int reg : results_of(instruction)) {
      if (is_piece && flow_.is_only_copied(reg)) facts.copied_elements |= bit;
      // A compare-and-swap loop starts with a plain read. Its value is only a guess that the atomicCAS then tests, so
      // it may overlap with other threads' atomics. In unoptimized code that pattern cannot be recognized, so any read
      // is treated like this.
      if (facts.strength == Strength::kPlain && (!is_optimized_ || flow_.feeds_compare_and_swap(reg)))
        facts.strength = Strength::kVolatile;
      bit <<= 1U;
    }
  }

  void note_read_modify_write(const DecodedInstruction& decoded, InstructionFacts& facts) {
    const std::pair place(decoded.form.address.base.reg, decoded.form.address.offset);
    if (decoded.form.access == Access::kRead) loads_[place] = all_->instructions.size();
    if (decoded.form.access != Access::kWrite || !loads_.contains(place)) return;
    InstructionFacts& load = all_->instructions[loads_.at(place)];
    load.is_read_modify_write = facts.is_read_modify_write = load.line == facts.line;
  }

  /// Whether the same piece of source makes more loads like it, as the copy of a struct does.
  [[nodiscard]] bool has_siblings(const ptx::Instruction& load) const {
    constexpr int kNear = 32;
    const std::vector<ptx::Instruction>& body = function_->source->body;
    int siblings = 0;
    for (int at = std::max(index_of(load) - kNear, 0);
         at < std::min(index_of(load) + kNear, static_cast<int>(body.size())); ++at) {
      const std::vector<ptx::Operand>& operands = body[at].operands;
      if (&body[at] == &load || body[at].location != load.location || !body[at].is({"ld"}) || operands.size() < 2 ||
          operands[1].parts.empty())
        continue;
      // A single other load through a different pointer is more likely the load of an index, so it counts for half.
      siblings += operands[1].parts[0].index == load.operands[1].parts[0].index ? 2 : 1;
    }
    return siblings >= 2;
  }

  /// Finds the reconvergence point after a barrier or a warp-level operation. This is done only in the kernel itself. A
  /// device function may be called again, so a thread that bypasses its barrier may still reach it later.
  void note_reconvergence(const ptx::Instruction& instruction, InstructionFacts& facts) {
    using enum InstructionFacts::Kind;
    if (!function_->source->is_kernel ||
        (facts.kind != kBarrier && facts.kind != kShuffle && facts.kind != kWarpOperation))
      return;
    const int point = flow_.reconvergence_point_after(index_of(instruction));
    if (point < 0) return;
    const auto [entry, is_new] = reconvergence_points_.try_emplace(point, all_->reconvergence_points);
    all_->reconvergence_points += is_new ? 1 : 0;
    facts.reconverges_at = entry->second;
  }

  void note_effects(const ptx::Instruction& instruction) {
    if (instruction.is({"sust", "sured"})) all_->is_reversible = false;
    if (!instruction.is({"call"})) return;
    const ptx::Operand& callee =
        instruction.operands[instruction.operands[0].kind == ptx::Operand::Kind::kList ? 1 : 0];
    all_->calls_through_pointers |= callee.kind == ptx::Operand::Kind::kRegister;
    if (callee.name == "malloc" || callee.name == "free" || callee.name.starts_with("__cudaCDP"))
      all_->is_reversible = false;
  }

  const Kernel* kernel_;
  const DecodedFunction* function_;
  Dataflow flow_;
  bool is_optimized_;
  KernelFacts* all_;
  bool has_fenced_ = false;  // so far, in the order of the code
  std::map<int, int> numbers_;
  std::map<int, std::size_t> indices_;  // from the function's body into KernelFacts::instructions
  std::map<int, int> reconvergence_points_;
  std::map<std::pair<Reg, Word>, std::size_t> loads_;                // the latest from each address
  std::vector<std::pair<std::size_t, FileAndLine>> volatile_loads_;  // each with its line
  std::set<FileAndLine> polling_lines_;
};

}  // namespace

KernelFacts::KernelFacts(const Kernel& kernel, bool is_optimized) : starts_unwritten(!is_optimized) {
  for (std::size_t index = 0; index < kernel.functions.size(); ++index) {
    FactFinder finder(kernel, kernel.functions[index], is_optimized, *this);
    while (instructions.size() < kernel.instructions.size() &&
           kernel.instructions[instructions.size()].function == index)
      finder.add(kernel.instructions[instructions.size()]);
    finder.finish();
  }
  for (int index = 0; InstructionFacts & facts : instructions) {
    const DecodedInstruction& decoded = kernel.instructions[index];
    facts.site = static_cast<int>(sites.size());
    if (facts.kind == InstructionFacts::Kind::kAccess) {
      sites.push_back({index, decoded.form.access, facts.strength, facts.has_block_scope});
    } else if (decoded.source->is({"cp", "mbarrier", "wmma", "ldmatrix", "stmatrix", "call"})) {
      sites.insert(sites.end(),
                   {{index, Access::kRead}, {index, Access::kWrite}, {index, Access::kAtomic, Strength::kAtomic}});
    }
    ++index;
  }
  // The local arrays are the variable at the start of the frame. The parameters for calls come after them.
  for (const auto& [variable, slot] : kernel.functions[0].locals) {
    if (slot.offset == 0) local_bytes = slot.bytes;
  }
}

}  // namespace kernelscope::emulator

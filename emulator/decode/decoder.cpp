// A decoder's modifiers, and the operations that it emits. Its operands are in operands.cpp.
#include "emulator/decode/decoder.h"

#include <algorithm>

namespace kernelscope::emulator {
namespace {

const Op* run_action(Warp& warp, const Op& op, Mask lanes) {
  op.detail->action(warp, lanes);
  return &op + 1;
}

bool mentions_register(const ptx::Operand& operand, int index) {
  const auto is_it = [&](const ptx::Operand& each) {
    return each.kind == ptx::Operand::Kind::kRegister && each.index == index;
  };
  return is_it(operand) || std::ranges::any_of(operand.parts, is_it);
}

}  // namespace

Decoder::Decoder(FunctionBuilder& function, const ptx::Instruction& instruction)
    : function_(&function), instruction_(&instruction), decoded_{&instruction, function.index(), kernel().ops.size()} {
  function.kernel().free_temporaries();
  for (std::string_view rest = std::string_view(instruction.opcode).substr(name().size()); !rest.empty();) {
    const std::string_view modifier = rest.substr(1, rest.find('.', 1) - 1);
    rest.remove_prefix(modifier.size() + 1);
    if (const std::optional<Type> named = type_named(modifier)) {
      types_.push_back(*named);
    } else {
      modifiers_.push_back(modifier);
    }
  }
  if (instruction.guard < 0) return;
  const Value guard{function.registers().places[instruction.guard], kPredicate};
  // If an instruction writes its own guard predicate, the guard is copied first. Otherwise that write could switch off
  // the instruction's later operations.
  const bool needs_copy =
      !instruction.operands.empty() && mentions_register(instruction.operands[0], instruction.guard);
  const Value kept = needs_copy ? temporary(kPredicate) : guard;
  if (needs_copy) {
    emit_move(kept, guard);
    kernel().ops.back().guard_on(kAlways);
  }
  guard_ = kept;
  decoded_.op = kernel().ops.size();
}

void Decoder::refuse() const { throw Unsupported("the emulator lacks the instruction " + instruction_->opcode); }

void Decoder::finish() {
  require(modifiers_.empty() && operands_used_ == operand_count());
  for (const auto& [to, from] : final_moves_) emit_move(to, from);
  if (decoded_.op == kernel().ops.size()) return;
  kernel().ops[decoded_.op].instruction = static_cast<int>(kernel().instructions.size());
  kernel().instructions.push_back(std::move(decoded_));
}

void Decoder::make_main(AccessForm form) {
  decoded_.op = kernel().ops.size() - 1;
  decoded_.form = std::move(form);
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

int Decoder::take_any(std::initializer_list<std::string_view> modifiers) {
  const auto found = std::ranges::find_first_of(modifiers_, modifiers);
  if (found == modifiers_.end()) return -1;
  const auto index = static_cast<int>(std::ranges::find(modifiers, *found) - modifiers.begin());
  modifiers_.erase(found);
  return index;
}

int Decoder::take_one(std::initializer_list<std::string_view> modifiers) {
  const int index = take_any(modifiers);
  require(index >= 0);
  return index;
}

std::string_view Decoder::take_starting(std::string_view start) {
  const auto found = std::ranges::find_if(modifiers_, [&](std::string_view each) { return each.starts_with(start); });
  const std::string_view modifier = found == modifiers_.end() ? "" : *found;
  take(modifier);
  return modifier;
}

Space Decoder::take_space() {
  // With no clusters, a cluster's shared memory is that of its only block.
  if (take("shared::cluster")) return Space::kShared;
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Space> space = space_named(modifier)) {
      take(modifier);
      return *space;
    }
  }
  return Space::kGeneric;
}

Op& Decoder::emit(Handler handler, std::initializer_list<Reg> registers, Word value) {
  Op op{.run = handler, .guard = guard_, .guard_flip = instruction_->is_guard_negated ? kAllLanes : 0, .value = value};
  std::ranges::copy(registers, op.r.begin());
  kernel().origins.push_back({&function_->module(), instruction_->location});
  return kernel().ops.emplace_back(op);
}

Op& Decoder::emit(Handler handler, OpDetail detail, std::initializer_list<Reg> registers) {
  Op& op = emit(handler, registers);
  op.detail = &kernel().details.emplace_back(std::move(detail));
  return op;
}

Op& Decoder::emit_action(std::function<void(Warp&, Mask)> action) {
  return emit(run_action, OpDetail{.action = std::move(action)});
}

void Decoder::emit_scalar(Value result, const std::vector<Value>& sources, std::function<Word(const Inputs&)> compute) {
  emit_action([=, compute = std::move(compute)](Warp& warp, Mask lanes) {
    for_lanes(lanes, [&](int lane) {
      Inputs inputs{};
      for (std::size_t i = 0; i < sources.size(); ++i) inputs[i] = warp.read(sources[i], lane);
      warp.write(result, lane, compute(inputs));
    });
  });
}

void Decoder::emit_scalar(Type result, std::initializer_list<Type> sources,
                          std::function<Word(const Inputs&)> compute) {
  std::vector<Value> values;
  values.reserve(sources.size());
  for (const Type each : sources) values.push_back(source(values.size() + 1, each));
  emit_scalar(target(result), values, std::move(compute));
}

}  // namespace kernelscope::emulator

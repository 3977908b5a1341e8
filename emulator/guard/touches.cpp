#include "emulator/guard/touches.h"

#include <algorithm>
#include <sstream>

#include "emulator/guard/code.h"

namespace kernelscope::emulator::guard {
namespace {

using Touches = std::optional<std::vector<Touch>>;

constexpr Word kRowAlignment = 16;  // of matrices and bulk copies
constexpr Word kBarrierBytes = 8;

/// What an instruction's modifiers say.
struct Modifiers {
  std::vector<Space> spaces;
  Word element_bits = 0;
  Word elements = 1;            // of a vector, or the matrices of an ldmatrix
  std::array<Word, 3> shape{};  // m, n and k

  explicit Modifiers(const std::string& opcode) {
    std::istringstream words(opcode);
    for (std::string word; std::getline(words, word, '.');) {
      if (const std::optional<Space> space = space_named(word.substr(0, word.find("::")))) spaces.push_back(*space);
      if (const std::optional<Type> type = type_named(word)) element_bits = Word{8} * type->bytes();
      if (word == "s4" || word == "u4" || word == "b1") element_bits = word[1] - '0';
      if (word.size() == 2 && (word[0] == 'v' || word[0] == 'x')) elements = word[1] - '0';
      char letter = 0;
      if (word.starts_with('m') && word.find('k') != std::string::npos)
        std::istringstream(word) >> letter >> shape[0] >> letter >> shape[1] >> letter >> shape[2];
    }
    spaces.resize(std::max<std::size_t>(spaces.size(), 1), Space::kGeneric);
  }
};

std::string size_in(const ptx::Operand& operand) {
  return code("mov.b32 %ks_a32, #0; cvt.u64.u32 %ks_bytes, %ks_a32;", spelling_of(operand));
}

/// cp.async [to], [from], size, and perhaps how many of those bytes are read or whether none are.
Touches touches_of_copy(const ptx::Function& function, const ptx::Instruction& instruction,
                        const Modifiers& modifiers) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  if (operands.size() < 3 || modifiers.spaces.size() != 2 || instruction.has(".tensor")) return std::nullopt;
  const bool is_bulk = instruction.has(".bulk");
  const Word bytes = is_bulk ? 0 : operands[2].value;
  Touch to{operands.data(),
           modifiers.spaces[0],
           Access::kWrite,
           bytes,
           is_bulk ? kRowAlignment : bytes,
           is_bulk ? size_in(operands[2]) : ""};
  Touch from{&operands[1], modifiers.spaces[1], Access::kRead, bytes, to.alignment, to.size_code};
  if (operands.size() == 3) return {{to, from}};
  const ptx::Operand& extra = operands[3];
  if (extra.kind == ptx::Operand::Kind::kAddress)
    return {{to, from, {&extra, Space::kShared, Access::kAtomic, kBarrierBytes, kBarrierBytes}}};
  const Type type = extra.kind == ptx::Operand::Kind::kRegister ? function.registers[extra.index] : kU32;
  if (is_bulk || type.is_wide()) return {{to, from}};  // it is advice for the cache
  from.bytes = 0;
  from.size_code = type.is_predicate() ? code("selp.b64 %ks_bytes, 0, #0, #1;", bytes, extra.name) : size_in(extra);
  return {{to, from}};
}

/// The matrix of a wmma load or store spans a full stride for each row but the last, plus the length of one row.
Touches touches_of_fragment(const ptx::Instruction& instruction, const Modifiers& modifiers, Touch touch) {
  const auto [m, n, k] = modifiers.shape;
  std::pair<Word, Word> size(instruction.has(".b") ? k : m, instruction.has(".a") ? k : n);
  if (instruction.has(".col")) std::swap(size.first, size.second);
  const std::string stride =
      instruction.operands.size() > 2 ? spelling_of(instruction.operands[2]) : std::to_string(size.second);
  touch.size_code =
      code(R"(mov.b32 %ks_a32, #0; mul.wide.u32 %ks_stride, %ks_a32, #1; shr.u64 %ks_stride, %ks_stride, 3;
mad.lo.u64 %ks_bytes, %ks_stride, #2, #3;)",
           stride, modifiers.element_bits, size.first - 1, size.second * modifiers.element_bits / 8);
  return {{touch}};
}

}  // namespace

Touches touches_of(const ptx::Function& function, const ptx::Instruction& instruction) {
  const auto address = std::ranges::find(instruction.operands, ptx::Operand::Kind::kAddress, &ptx::Operand::kind);
  // Advice for the cache cannot fault.
  if (address == instruction.operands.end() ||
      instruction.is({"prefetch", "prefetchu", "applypriority", "createpolicy"}))
    return std::vector<Touch>();
  const Modifiers modifiers(instruction.opcode);
  Touch touch{&*address, modifiers.spaces[0], instruction.has_result() ? Access::kRead : Access::kWrite};
  if (instruction.is({"atom", "red"})) touch.access = Access::kAtomic;
  if (instruction.is({"ld", "ldu", "st", "atom", "red"}) && !instruction.has(".async") && modifiers.element_bits > 0) {
    touch.bytes = touch.alignment = modifiers.elements * modifiers.element_bits / 8;
    return {{touch}};
  }
  if (instruction.is({"mbarrier"}) || instruction.opcode.starts_with("cp.async.mbarrier"))
    return {{{&*address, touch.space, Access::kAtomic, kBarrierBytes, kBarrierBytes}}};
  if (instruction.is({"cp"})) return touches_of_copy(function, instruction, modifiers);
  touch.alignment = kRowAlignment;
  touch.is_collective = true;
  if (instruction.is({"wmma"})) return touches_of_fragment(instruction, modifiers, touch);
  if (!instruction.is({"ldmatrix", "stmatrix"}) || !instruction.has(".m8n8")) return std::nullopt;
  // Eight lanes give the rows of each matrix, and the other lanes' addresses are ignored.
  touch.size_code = code("mov.u32 %ks_a32, %laneid; setp.lt.u32 %ks_p, %ks_a32, #0; selp.b64 %ks_bytes, 16, 0, %ks_p;",
                         8 * modifiers.elements);
  return {{touch}};
}

}  // namespace kernelscope::emulator::guard

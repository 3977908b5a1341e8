// A PTX file as data. PTX is the assembly language that nvcc compiles CUDA C++ into.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator::ptx {

/// A stretch of the text that was parsed.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

struct Operand {  // NOLINT(misc-no-recursion): a copy copies its parts
  enum class Kind : std::uint8_t {
    kRegister,  // `index` into Function::registers; `name` as it is spelled
    kVariable,  // `index` into Function::variables, plus `value` bytes
    kLabel,     // `index` into Function::body
    kSymbol,    // `name` is a module's variable or function, or a special register; plus `value` bytes
    kInteger,
    kFloat,    // `value` holds the bits of a float
    kDouble,   // `value` holds the bits of a double
    kSink,     // _, for a result that is not wanted
    kAddress,  // [parts[0] + value]; for a texture, parts[1] holds the coordinates
    kList,     // {a, b}, or a call's (a, b)
    kPair,     // a|b, for two results
  };

  Kind kind = Kind::kSink;
  bool is_negated = false;  // !predicate
  int index = 0;
  Word value = 0;
  std::string name{};
  std::vector<Operand> parts{};

  /// The parts of a list. Any other operand counts as a list of one.
  [[nodiscard]] std::span<const Operand> elements() const {
    return kind == Kind::kList ? std::span(parts) : std::span(this, 1);
  }

  /// Calls `use(index)` for each register in the operand. Two levels are enough, since operands nest no deeper than a
  /// list inside an address.
  void for_each_register(const auto& use) const {
    if (kind == Kind::kRegister) use(index);
    for (const Operand& part : parts) {
      if (part.kind == Kind::kRegister) use(part.index);
      for (const Operand& inner : part.parts) {
        if (inner.kind == Kind::kRegister) use(inner.index);
      }
    }
  }
};

struct Instruction {
  std::string opcode;  // with its modifiers, such as "ld.global.f32"
  int guard = -1;      // the register of @predicate, if any
  bool is_guard_negated = false;
  std::vector<Operand> operands{};
  int location = -1;  // into Module::locations
  Span predicate{};   // such as "@!%p1 "; it may be empty
  Span text{};        // the rest, with its semicolon

  /// Without its modifiers.
  [[nodiscard]] std::string_view name() const { return std::string_view(opcode).substr(0, opcode.find('.')); }
  /// Whether its name is one of these.
  [[nodiscard]] bool is(std::initializer_list<std::string_view> names) const;
  /// `modifier` has its dot, as in ".global".
  [[nodiscard]] bool has(std::string_view modifier) const;
  /// Whether its first operand is written rather than read.
  [[nodiscard]] bool has_result() const;
};

/// Part of a variable's initial value that is the address of something else.
struct Relocation {
  Word offset = 0;
  int bytes = 8;
  int first_byte = 0;  // of the address, which a packed struct may hold one byte at a time
  Operand symbol;
};

struct Variable {
  std::string name;
  Space space = Space::kGlobal;
  Word bytes = 0;
  Word alignment = 1;
  bool is_extern = false;
  bool is_visible = false;  // to other modules
  bool is_managed = false;
  std::vector<std::uint8_t> initial{};  // the rest is zeros
  std::vector<Relocation> relocations{};
};

/// Where the parts of a function's definition are in the text, so that it can be rewritten.
struct FunctionText {
  Span whole;                       // from .entry or .func to the closing brace
  Span name;                        // the parameters follow it
  Span parameters;                  // with their brackets; it may be empty
  std::size_t body = 0;             // the opening brace
  std::size_t code = 0;             // the end of the declarations that the body starts with
  std::size_t outer_variables = 0;  // how many of Function::variables have been declared by then
  std::vector<Span> prototypes;     // of the calls through pointers
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_visible = false;
  std::vector<Operand> parameters;  // each is a variable or a register
  std::vector<Operand> results;
  std::vector<Type> registers;
  std::vector<Variable> variables;
  std::vector<Instruction> body;  // always ends with a `ret`
  /// The labels that each .branchtargets directive lists, by its name.
  std::map<std::string, std::vector<Operand>> branch_tables;
  Word max_threads = 0;  // from __launch_bounds__; 0 if it has none
  bool uses_clusters = false;
  FunctionText text;
};

struct Location {
  int file = 0;
  int line = 0;
  int caller = -1;  // the earlier location at which this code was inlined
};

struct Module {
  int target = 0;  // such as 89 for sm_89
  std::vector<Variable> variables;
  std::vector<Function> functions;  // only those that have a body
  std::map<int, std::string> files;
  std::vector<Location> locations;
};

/// Throws Unsupported, naming the line of the text, if it cannot be read.
Module parse(std::string_view text);

/// Whether the file belongs to the CUDA toolkit or the system, and not to the user. A header that NVRTC was given as
/// text, and whose name therefore has no folder, counts too.
bool is_library_header(std::string_view file);

struct SourceLine {
  std::string file;
  int line = 0;
  bool is_library = false;
};

/// The line of the user's own code that a location comes from. For code that was inlined from a library's header, that
/// is the line that called it.
SourceLine source_line(const Module& module, int location);

/// Demangles a symbol into the name that the source uses: "_Z6reduceILi256EEvPf" gives "reduce<256>".
std::string source_name(const std::string& symbol);

}  // namespace kernelscope::emulator::ptx

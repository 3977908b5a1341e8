// Reads PTX text into a Module. It checks the syntax only; what an instruction means is for the decoder to say.
#include <charconv>
#include <tuple>
#include <utility>

#include "emulator/ptx/declaration.h"
#include "emulator/ptx/scopes.h"

namespace kernelscope::emulator::ptx {
namespace {

using enum Operand::Kind;

constexpr Word kMaxRegisters = 1 << 21;  // in one function
constexpr Word kMaxLine = 0x7FFFFFFF;
constexpr std::size_t kMaxNesting = 64;

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  Module read_module() {
    while (!tokens_.is_at_end()) read_top_level();
    return std::move(module_);
  }

 private:
  void read_top_level() {
    if (tokens_.accept(".version")) {
      tokens_.next();
    } else if (tokens_.accept(".target")) {
      const std::string name(tokens_.name());
      if (name.starts_with("sm_")) std::from_chars(name.data() + 3, name.data() + name.size(), module_.target);
      while (tokens_.accept(",")) tokens_.name();
    } else if (tokens_.accept(".address_size")) {
      tokens_.expect("64");
    } else if (tokens_.accept(".file")) {
      const auto number = static_cast<int>(tokens_.count(kMaxLine));
      module_.files[number] = tokens_.string();
      while (tokens_.accept(",")) tokens_.next();
    } else if (tokens_.accept(".section")) {
      tokens_.skip_past("}");  // information for a debugger
    } else if (tokens_.accept(".pragma")) {
      tokens_.skip_past(";");
    } else {
      read_definition();
    }
  }

  void read_definition() {
    const bool is_extern = tokens_.accept(".extern");
    const bool is_visible = tokens_.accept(".visible") || tokens_.accept(".weak") || tokens_.accept(".common");
    if (tokens_.peek() == ".entry" || tokens_.peek() == ".func") {
      read_function(is_visible);
      return;
    }
    const std::optional<Space> space = space_at_cursor();
    if (!space) tokens_.fail("the emulator does not know this directive");
    tokens_.next();
    const Declaration declaration = read_declaration(tokens_);
    do {
      Variable& variable = module_.variables.emplace_back(read_variable(tokens_, *space, declaration));
      variable.is_extern = is_extern;
      variable.is_visible = is_visible;
    } while (tokens_.accept(","));
    tokens_.expect(";");
  }

  [[nodiscard]] std::optional<Space> space_at_cursor() const {
    return tokens_.peek().starts_with('.') ? space_named(tokens_.peek().substr(1)) : std::nullopt;
  }

  void read_function(bool is_visible) {
    const std::size_t begin = tokens_.offset();
    function_ = {.is_kernel = tokens_.next() == ".entry", .is_visible = is_visible};
    location_ = -1;
    scopes_.open(0);
    function_.results = read_parameters();
    function_.name = tokens_.name();
    function_.text.name = {tokens_.last_end() - function_.name.size(), tokens_.last_end()};
    function_.parameters = read_parameters();
    function_.text.parameters = {function_.text.name.end, tokens_.last_end()};
    read_launch_limits();
    const bool has_body = !tokens_.accept(";");
    if (has_body) read_body();
    function_.text.whole = {begin, tokens_.last_end()};
    function_.body.push_back({.opcode = "ret", .location = location_});
    scopes_.close(function_);
    if (has_body) module_.functions.push_back(std::move(function_));
  }

  std::vector<Operand> read_parameters() {
    std::vector<Operand> parameters;
    if (!tokens_.accept("(") || tokens_.accept(")")) return parameters;
    do {
      const bool is_register = tokens_.accept(".reg");
      if (!is_register) tokens_.expect(".param");
      const Declaration declaration = read_declaration(tokens_);
      parameters.push_back(is_register ? declare_register(declaration) : declare_variable(Space::kParam, declaration));
    } while (tokens_.accept(","));
    tokens_.expect(")");
    return parameters;
  }

  void read_launch_limits() {
    while (tokens_.peek().starts_with('.')) {
      const std::string_view directive = tokens_.next();
      if (directive == ".pragma") tokens_.skip_past(";");
      Word product = 1;
      for (bool has_more = tokens_.is_at_number(); has_more; has_more = tokens_.accept(","))
        product *= tokens_.count(1 << 16);
      if (directive == ".maxntid" || directive == ".reqntid") function_.max_threads = product;
      if (directive == ".explicitcluster" || directive == ".reqnctapercluster") function_.uses_clusters = true;
    }
  }

  int add_registers(Type type, Word count) {
    const std::size_t first = function_.registers.size();
    if (first + count > kMaxRegisters) tokens_.fail("the function has too many registers");
    function_.registers.resize(first + count, type);
    return static_cast<int>(first);
  }

  Operand declare_register(Declaration declaration) {
    const std::string_view name = tokens_.name();
    // A vector register becomes a list of ordinary ones, and a register of 128 bits a list of its halves.
    if (declaration.type.bits == 128) declaration = {.type = kB64, .vector_length = 2};
    if (tokens_.accept("<")) {
      const Word count = tokens_.count(kMaxRegisters);
      tokens_.expect(">");
      scopes_.declare_numbered(name, add_registers(declaration.type, count * declaration.vector_length),
                               static_cast<int>(count), declaration.vector_length);
      return {};
    }
    Operand meaning =
        registers_from(add_registers(declaration.type, declaration.vector_length), declaration.vector_length);
    scopes_.declare(name, meaning);
    return meaning;
  }

  Operand declare_variable(Space space, const Declaration& declaration) {
    const std::string_view name = tokens_.peek();
    if (space == Space::kGlobal || space == Space::kConst) {
      // It outlasts the function, so it goes into the module, under a name that nothing else can have.
      Variable& variable = module_.variables.emplace_back(read_variable(tokens_, space, declaration));
      variable.name += " in " + function_.name;
      scopes_.declare(name, {.kind = kSymbol, .name = variable.name});
      return {};
    }
    Operand meaning{.kind = kVariable, .index = static_cast<int>(function_.variables.size())};
    function_.variables.push_back(read_variable(tokens_, space, declaration));
    scopes_.declare(name, meaning);
    return meaning;
  }

  void read_body() {
    function_.text.body = tokens_.offset();
    tokens_.expect("{");
    scopes_.open(0);
    while (tokens_.peek() == ".reg" || tokens_.peek() == ".loc" || space_at_cursor()) read_directive();
    function_.text.code = tokens_.last_end();
    function_.text.outer_variables = function_.variables.size();
    do {
      if (tokens_.accept("{")) {
        if (scopes_.depth() > kMaxNesting) tokens_.fail("the braces are nested too deeply");
        scopes_.open(function_.body.size());
      } else if (tokens_.accept("}")) {
        scopes_.close(function_);
      } else if (tokens_.peek().starts_with('.')) {
        read_directive();
      } else if (!tokens_.accept(";")) {
        read_instruction_or_label();
      }
    } while (scopes_.depth() > 1);
  }

  void read_directive() {
    if (tokens_.accept(".loc")) {
      read_location();
      return;
    }
    if (tokens_.accept(".pragma")) {
      tokens_.skip_past(";");
      return;
    }
    const std::optional<Space> space = space_at_cursor();
    if (!space && tokens_.peek() != ".reg") tokens_.fail("the emulator does not know this directive");
    tokens_.next();
    const Declaration declaration = read_declaration(tokens_);
    do {
      space ? declare_variable(*space, declaration) : declare_register(declaration);
    } while (tokens_.accept(","));
    tokens_.expect(";");
  }

  using Position = std::tuple<int, int, int>;  // file, line and column

  Position read_position() {
    const auto number = [&] { return static_cast<int>(tokens_.count(kMaxLine)); };
    return Position{number(), number(), number()};
  }

  void read_location() {
    const Position position = read_position();
    Location location{std::get<0>(position), std::get<1>(position)};
    if (tokens_.accept(",")) {
      tokens_.skip_past("inlined_at");
      const auto caller = latest_at_.find(read_position());
      if (caller != latest_at_.end()) location.caller = caller->second;
    }
    // Line 0 marks code that the compiler made up. The line before it is the best guess at where it belongs.
    if (location.line == 0) return;
    location_ = latest_at_[position] = static_cast<int>(module_.locations.size());
    module_.locations.push_back(location);
  }

  void read_instruction_or_label() {
    Instruction instruction{.location = location_, .predicate = {tokens_.offset()}};
    if (tokens_.accept("@")) {
      const Operand guard = read_value();
      if (guard.kind != kRegister || !function_.registers[guard.index].is_predicate())
        tokens_.fail("expected a predicate");
      instruction.guard = guard.index;
      instruction.is_guard_negated = guard.is_negated;
    }
    instruction.predicate.end = tokens_.offset();
    const std::string_view word = tokens_.name();
    if (tokens_.accept(":")) {
      read_labelled(word);
      return;
    }
    instruction.opcode = word;
    while (tokens_.peek().starts_with('.')) instruction.opcode += tokens_.next();
    const bool is_call = instruction.name() == "call";
    for (bool has_more = tokens_.peek() != ";"; has_more; has_more = tokens_.accept(","))
      instruction.operands.push_back(is_call && tokens_.accept("(") ? read_list(")") : read_operand());
    tokens_.expect(";");
    instruction.text = {instruction.predicate.end, tokens_.last_end()};
    function_.body.push_back(std::move(instruction));
  }

  void read_labelled(std::string_view label) {
    const std::size_t begin = tokens_.offset();
    if (tokens_.accept(".callprototype") || tokens_.accept(".calltargets")) {
      tokens_.skip_past(";");  // a call checks its arguments against the function that it really reaches
      function_.text.prototypes.push_back({begin, tokens_.last_end()});
    } else if (tokens_.accept(".branchtargets")) {
      function_.branch_tables[std::string(label)] = read_list(";").parts;
    } else {
      scopes_.declare_label(label, function_.body.size());
    }
  }

  Operand read_value() {
    const std::string_view first = tokens_.peek();
    if (tokens_.is_at_number() || first == "-" || first == "~" || first == "(" || first == "WARP_SZ")
      return tokens_.constant();
    if (tokens_.accept("_")) return {};
    const bool is_negated = tokens_.accept("!");
    const std::string_view name = tokens_.name();
    std::optional<Operand> declared = scopes_.find(name);
    Operand value = declared ? std::move(*declared) : Operand{.kind = kSymbol, .name = std::string(name)};
    if (value.kind == kRegister) value.name = name;
    value.is_negated = is_negated;
    if (tokens_.peek() == "+" || tokens_.peek() == "-") value.value = tokens_.constant().value;
    return value;
  }

  Operand read_list(std::string_view closing) {
    Operand list{.kind = kList};
    for (bool has_more = tokens_.peek() != closing; has_more; has_more = tokens_.accept(","))
      list.parts.push_back(read_value());
    tokens_.expect(closing);
    return list;
  }

  Operand read_value_or_list() { return tokens_.accept("{") ? read_list("}") : read_value(); }

  Operand read_operand() {
    if (tokens_.accept("[")) {
      Operand address{.kind = kAddress};
      do {
        address.parts.push_back(read_value_or_list());
      } while (tokens_.accept(","));
      tokens_.expect("]");
      if (address.parts[0].kind == kRegister) address.value = std::exchange(address.parts[0].value, 0);
      return address;
    }
    Operand first = read_value_or_list();
    if (!tokens_.accept("|")) return first;
    return {.kind = kPair, .parts = {std::move(first), read_value()}};
  }

  Tokens tokens_;
  Module module_;
  Function function_;
  Scopes scopes_;
  int location_ = -1;
  std::map<Position, int> latest_at_;
};

}  // namespace

Module parse(std::string_view text) { return Parser(text).read_module(); }

}  // namespace kernelscope::emulator::ptx

// Rewrites PTX so that its kernels can neither fault nor hang a real GPU.
//
// Each kernel gets a guarded copy beside it, so the two share the module's variables. The copy checks each access
// before it makes it. A thread that fails a check skips that access and all its later ones, and at its end writes a
// Record for the host. Loops count down, and now and then look at the clock.
#pragma once

#include <map>
#include <set>

#include "emulator/errors.h"
#include "emulator/machine/kernel.h"

namespace kernelscope::emulator::guard {

/// The array that a pointer comes from: a variable, or whatever an argument of the kernel points to.
struct SiteRoot {
  int variable = -1;  // into Guarded::variables
  /// For a variable, the index of its address in Record::bases. For an argument, its offset among the parameters.
  Word place = 0;
};

/// A place in the guarded code that can stop a thread.
struct Site {
  enum class Kind : std::uint8_t { kAccess, kAssert, kTrap, kLoop, kDeadlock, kStackOverflow, kCall };

  /// Accesses that differ only by a constant offset share one check.
  struct Member {
    ptx::SourceLine line;
    Access access = Access::kRead;
    Word offset = 0;
    Word bytes = 0;  // 0 if it is known only at run time
    Word alignment = 1;
  };

  Kind kind = Kind::kAccess;
  std::vector<Member> members;    // the other kinds have one, for its line
  std::vector<SiteRoot> roots{};  // if there are none, the address is looked up among all the arrays
  int address_bits = 64;
};

struct Variable {
  std::string title;  // as a message calls it
  Word bytes = 0;
  bool is_dynamic_shared = false;
  bool is_writable = true;
  std::string text{};  // if it is a string literal
};

/// A check of a pointer that comes from an argument. For each launch, the host works out which values pass it.
struct ArgumentCheck {
  Word argument = 0;   // its offset among the parameters
  Word first = 0;      // the offset from the pointer of the first byte that is touched
  Word bytes = 0;      // from there to the last
  Word alignment = 1;  // that the argument itself must have
  bool writes = false;

  bool operator==(const ArgumentCheck&) const = default;
};

struct GuardedKernel {
  std::string symbol;  // of the copy
  Word own_parameter_bytes = 0;
  std::vector<ArgumentCheck> checks;
  std::set<Word> written_arguments;
  std::set<int> written_variables;
  bool writes_anywhere = false;  // whether some of its writes could not be traced to an array
  bool has_lookups = false;
  bool uses_heap = false;
  bool needs_stack = false;    // whether the assembler cannot tell how deeply its calls nest
  bool watches_warps = false;  // whether it can look for deadlocks, given kWarpWordsBytes of shared memory
};

struct Guarded {
  std::string ptx;
  std::map<std::string, GuardedKernel> kernels;  // by the original's symbol
  std::vector<Site> sites;                       // Record::site counts them from 1
  /// Those in global and constant memory come first, in the order in which kListVariables gives their addresses.
  std::vector<Variable> variables;
  std::size_t listed_variables = 0;
  /// Each instruction that touches memory in a way that the guard cannot check, with its line.
  std::vector<std::pair<ptx::SourceLine, std::string>> unchecked;
};

/// `registers` has the symbol of each kernel to guard, with the registers that the original uses, or 0 if the copy may
/// use any number. The copy is held to as few as let it run wherever the original can. `module` is `text`, parsed.
Guarded guard(std::string_view text, const ptx::Module& module, const std::map<std::string, int>& registers);

}  // namespace kernelscope::emulator::guard

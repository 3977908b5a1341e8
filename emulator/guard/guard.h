// Instruments PTX so that its kernels can neither fault nor hang a real GPU.
//
// Each kernel gets a guarded copy in the same module, so the two share the module's variables. The copy checks each
// access before it makes it. A thread that fails a check skips that access and all its later ones, and before it exits
// it writes a Record for the host. As a watchdog, loops count their iterations and now and then compare the clock with
// the time limit.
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

  /// One access of a site. A site may have several, since accesses that differ only by a constant offset share a check.
  struct Member {
    ptx::SourceLine line;
    Access access = Access::kRead;
    Word offset = 0;
    Word bytes = 0;  // 0 if it is known only at run time
    Word alignment = 1;
  };

  Kind kind = Kind::kAccess;
  std::vector<Member> members;    // a site that is not a kAccess has just one, which gives its line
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

/// A bounds check on a pointer that comes from an argument of the kernel. Before each launch, the host works out the
/// range of pointer values that pass it.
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
  bool has_lookups = false;      // whether some pointers have to be looked up in the list of Regions
  bool uses_heap = false;
  bool needs_stack = false;    // whether it has recursion or indirect calls, so ptxas cannot size its stack
  bool watches_warps = false;  // whether it can look for deadlocks, given kWarpWordsBytes of shared memory
};

struct Guarded {
  std::string ptx;
  std::map<std::string, GuardedKernel> kernels;  // by the original's symbol
  std::vector<Site> sites;                       // Record::site counts them from 1
  /// The first `listed_variables` are those in global and constant memory, in the order in which the kernel
  /// kListVariables writes their addresses.
  std::vector<Variable> variables;
  std::size_t listed_variables = 0;
  /// Each instruction that touches memory in a way that the guard cannot check, with its line.
  std::vector<std::pair<ptx::SourceLine, std::string>> unchecked;
};

/// Adds a guarded copy of each kernel whose symbol is a key of `registers`. The value is the number of registers that
/// the original uses for each thread. The copy is limited so that every launch that fits with the original also fits
/// with the copy; a value of 0 sets no limit. `module` must be the result of parsing `text`.
Guarded guard(std::string_view text, const ptx::Module& module, const std::map<std::string, int>& registers);

}  // namespace kernelscope::emulator::guard

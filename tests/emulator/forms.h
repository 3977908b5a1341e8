// The forms of PTX's instructions, each as a small kernel with its own operands, for comparing the emulator with a GPU.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "emulator/ptx/types.h"

namespace kernelscope::emulator {

/// The error that PTX allows an .approx instruction; none for the others.
struct AllowedError {
  double relative = 0;
  double absolute = 0;

  [[nodiscard]] bool is_exact() const { return relative == 0 && absolute == 0; }
};

struct Form {
  /// PTX in which `$f32` stands for a source of that type and `=f32` for a result. %own is the address of 16 bytes of
  /// global memory that only this thread uses, and %shared that of 16 in shared memory, after those of the thread
  /// before.
  std::string text;
  AllowedError error{};
};

std::vector<Form> all_forms();

inline constexpr int kFormArchitecture = 90;
inline constexpr unsigned kFormBlocks = 32;
inline constexpr unsigned kFormBlockThreads = 64;
inline constexpr std::size_t kFormThreads = std::size_t{kFormBlocks} * kFormBlockThreads;

/// A form's kernel takes three pointers: to its sources, its results, and the memory for %own. The sources and the
/// results have a word for each thread, operand after operand.
struct FormKernel {
  explicit FormKernel(const Form& form);

  std::string ptx;  // a whole module, whose kernel is named "form"
  std::vector<Word> sources;
  std::vector<Type> result_types;

  [[nodiscard]] std::size_t result_count() const { return result_types.size() * kFormThreads; }
};

std::vector<Word> results_on_emulator(const FormKernel& kernel);

/// Whether two results are the same, or as near as the form allows.
bool agree(Word actual, Word expected, Type type, AllowedError error);
/// Says how many results disagree, and gives the first few with their sources; empty if there are none. `expected` may
/// be only the first results.
std::string differences(const Form& form, const FormKernel& kernel, std::span<const Word> actual,
                        std::span<const Word> expected);
/// A hash of results that is the same for any two lists that agree exactly.
Word digest_of(const FormKernel& kernel, std::span<const Word> results);

}  // namespace kernelscope::emulator

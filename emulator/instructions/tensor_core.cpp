#include "emulator/instructions/tensor_core.h"

#include <algorithm>
#include <climits>

#include "emulator/instructions/float_formats.h"

namespace kernelscope::emulator {
namespace {

struct Term {
  double value;
  int exponent;  // as it is stored; for a product, the sum of its factors'
};

Term term_of(Word bits, Type type) { return {to_double(bits, type), stored_exponent(bits, type)}; }

std::vector<Term> terms_of(const Matrix& matrix) {
  std::vector<Term> terms(matrix.elements.size());
  std::ranges::transform(matrix.elements, terms.begin(), [&](Word bits) { return term_of(bits, matrix.type); });
  return terms;
}

/// A tensor core does not round after each product. It lines several products up with the largest, cuts off the bits
/// that then fall below a fixed number of places, and adds what is left exactly (Fasi, Higham, Mikaitis and Pranesh,
/// 2021).
double add_aligned(std::span<const Term> terms, int places) {
  int largest = -256;
  for (const Term& term : terms) largest = term.value != 0 ? std::max(largest, term.exponent) : largest;
  const double scale = std::ldexp(1.0, places - largest);
  double sum = 0;
  for (const Term& term : terms) sum += std::trunc(term.value * scale);
  return sum / scale;
}

void multiply_small_floats(Matrix& d, const Matrix& a, const Matrix& b, const Matrix& c, int architecture) {
  const std::vector<Term> left = terms_of(a);
  const std::vector<Term> right = terms_of(b);
  const int products_at_once = (architecture >= 90 ? 256 : 128) / std::max(a.type.bits, 16);
  const int places = architecture >= 90 ? 25 : 24;
  std::vector<Term> terms;
  for (int element = 0; element < d.rows * d.columns; ++element) {
    terms.assign(1, term_of(c.elements[element], c.type));
    for (int k = 0; k < a.columns; ++k) {
      const Term x = left[(element / d.columns * a.columns) + k];
      const Term y = right[(k * b.columns) + (element % d.columns)];
      terms.push_back({x.value * y.value, x.exponent + y.exponent});
      if ((k + 1) % products_at_once != 0 && k + 1 < a.columns) continue;
      const double sum = add_aligned(terms, places);
      const bool is_cut = d.type == kF32 && std::abs(sum) < 0x1p128;
      d.elements[element] = from_double(sum, d.type, is_cut ? Rounding::kTowardZero : Rounding::kNearestEven);
      if (to_double(d.elements[element], d.type) == 0) d.elements[element] = 0;  // it never gives -0
      terms.assign(1, term_of(d.elements[element], d.type));
    }
  }
}

}  // namespace

void multiply_add(Matrix& d, const Matrix& a, const Matrix& b, const Matrix& c, int architecture, bool saturates) {
  if (a.type.is_float() && a.type != kF64) {
    multiply_small_floats(d, a, b, c, architecture);
    return;
  }
  for (int element = 0; element < d.rows * d.columns; ++element) {
    Word sum = extend(c.elements[element], c.type);
    for (int k = 0; k < a.columns; ++k) {
      const Word x = a.at(element / d.columns, k);
      const Word y = b.at(k, element % d.columns);
      sum = a.type == kF64 ? std::bit_cast<Word>(std::fma(std::bit_cast<double>(x), std::bit_cast<double>(y),
                                                          std::bit_cast<double>(sum)))
                           : sum + (extend(x, a.type) * extend(y, b.type));
    }
    d.elements[element] = saturates && a.type.is_integer()
                              ? std::clamp<std::int64_t>(static_cast<std::int64_t>(sum), INT_MIN, INT_MAX)
                              : sum;
  }
}

}  // namespace kernelscope::emulator

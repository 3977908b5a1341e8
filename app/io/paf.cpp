#include "app/io/paf.h"

#include <fmt/format.h>

namespace kernelscope {

std::string cigar_of(const align::Alignment& alignment) {
  std::string cigar;
  for (const auto [length, kind] : alignment.runs) fmt::format_to(std::back_inserter(cigar), "{}{}", length, kind);
  return cigar;
}

int count_matches(align::Bases a, align::Bases b, const align::Alignment& alignment) {
  const align::Base* in_a = a.data() + alignment.before_a;
  const align::Base* in_b = b.data() + alignment.before_b;
  int matches = 0;
  for (const auto [length, kind] : alignment.runs) {
    for (int i = 0; kind == 'M' && i < length; ++i) matches += in_a[i] == in_b[i] && in_a[i] != align::kUnknown;
    if (kind != 'D') in_a += length;
    if (kind != 'I') in_b += length;
  }
  return matches;
}

std::string encode_paf(const Sequence& a, const Sequence& b, bool is_reverse, const align::Alignment& alignment) {
  constexpr int kNoQuality = 255;
  const int matches = count_matches(is_reverse ? align::reverse_complement(a.bases) : a.bases, b.bases, alignment);
  const auto [before_a, end_a] = alignment.span_in_a(a.bases.size(), is_reverse);
  int columns = 0;
  for (const align::Run& run : alignment.runs) columns += run.length;
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\tNM:i:{}\tAS:i:{}\tcg:Z:{}\n", a.name,
                     a.bases.size(), before_a, end_a, is_reverse ? '-' : '+', b.name, b.bases.size(),
                     alignment.before_b, alignment.end.b, matches, columns, kNoQuality, columns - matches,
                     alignment.end.score, cigar_of(alignment));
}

}  // namespace kernelscope

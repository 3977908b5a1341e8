#include "app/io/paf.h"

#include <fmt/format.h>

namespace kernelscope {

std::string cigar_of(const align::Alignment& alignment) {
  std::string cigar;
  for (const auto [length, kind] : alignment.runs) fmt::format_to(std::back_inserter(cigar), "{}{}", length, kind);
  return cigar;
}

int count_matches(const Sequence& a, const Sequence& b, const align::Alignment& alignment) {
  const align::Base* in_a = a.bases.data() + alignment.before_a;
  const align::Base* in_b = b.bases.data() + alignment.before_b;
  int matches = 0;
  for (const auto [length, kind] : alignment.runs) {
    for (int i = 0; kind == 'M' && i < length; ++i) matches += in_a[i] == in_b[i] && in_a[i] != align::kUnknown;
    if (kind != 'D') in_a += length;
    if (kind != 'I') in_b += length;
  }
  return matches;
}

std::string encode_paf(const Sequence& a, const Sequence& b, const align::Alignment& alignment) {
  constexpr int kNoQuality = 255;
  const int matches = count_matches(a, b, alignment);
  int columns = 0;
  for (const align::Run& run : alignment.runs) columns += run.length;
  return fmt::format("{}\t{}\t{}\t{}\t+\t{}\t{}\t{}\t{}\t{}\t{}\t{}\tNM:i:{}\tAS:i:{}\tcg:Z:{}\n", a.name,
                     a.bases.size(), alignment.before_a, alignment.end.a, b.name, b.bases.size(), alignment.before_b,
                     alignment.end.b, matches, columns, kNoQuality, columns - matches, alignment.end.score,
                     cigar_of(alignment));
}

}  // namespace kernelscope

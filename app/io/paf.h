// The Pairwise mApping Format.
#pragma once

#include <string>

#include "app/io/fasta.h"

namespace kernelscope {

/// Such as "120M3I77M".
std::string cigar_of(const align::Alignment& alignment);
/// The pairs of equal, known bases.
int count_matches(align::Bases a, align::Bases b, const align::Alignment& alignment);
/// One line, with `a` as the query and `b` as the target. If `is_reverse`, the alignment is of a's reverse complement.
std::string encode_paf(const Sequence& a, const Sequence& b, bool is_reverse, const align::Alignment& alignment);

}  // namespace kernelscope

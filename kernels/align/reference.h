// Plain Smith-Waterman, row after row, on the host.
#pragma once

#include <functional>
#include <optional>

#include "kernels/align/scoring.h"

namespace kernelscope::align {

/// `see_row` gets each row's number and scores.
End reference_end(Bases a, Bases b, const Scoring& scoring,
                  const std::function<void(int, std::span<const long>)>& see_row = {});

/// The score of the runs, base by base; nothing if they do not lead from the alignment's start to its end.
std::optional<long> score_again(Bases a, Bases b, const Scoring& scoring, const Alignment& alignment);

}  // namespace kernelscope::align

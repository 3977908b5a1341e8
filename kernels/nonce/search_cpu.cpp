// A nonce for each SIMD lane.
#include <algorithm>

#include "kernels/nonce/slice.h"
#include "kernels/runtime/trace.h"

namespace kernelscope::nonce {
namespace {

constexpr Word kRun = 128;

KS_WIDE_SIMD void search_run(const Slice& slice, Word first) {
  const Midstate midstate = slice.midstate;
  const Word first_nonce = slice.nonce(first);
  std::array<Word, kRun> last_words;
  for (Word lane = 0; lane < kRun; ++lane) last_words[lane] = midstate.hash(first_nonce + lane)[7];
  for (Word lane = 0; lane < std::min(kRun, slice.count - first); ++lane)
    slice.note(first + lane, swap_bytes(last_words[lane]));
}

}  // namespace

void search_on_cpu(const Slice& slice) {
  const NamedLaunch named("nonce");
#pragma omp parallel for schedule(dynamic, 8)
  for (Word first = 0; first < slice.count; first += kRun) search_run(slice, first);
}

}  // namespace kernelscope::nonce

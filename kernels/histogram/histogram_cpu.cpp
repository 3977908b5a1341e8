// Each thread counts into private tables. It rotates among eight, so that equal bytes in a row do not wait on one
// counter.
#include "kernels/histogram/counting.h"
#include "kernels/runtime/trace.h"

namespace kernelscope {

void count_on_cpu(const ByteRows& bytes, ByteCounts& counts) {
  const NamedLaunch named("count bytes");
  constexpr std::size_t kTables = 8;
  constexpr std::size_t kPiece = 1 << 16;
  constexpr int kStagger = 8;  // padding: a CPU confuses addresses at the same offset in different 4 KiB pages
#pragma omp parallel
  {
    std::array<std::array<unsigned long long, kLevels + kStagger>, kTables> own{};
#pragma omp for collapse(2) nowait
    for (std::size_t row = 0; row < bytes.count; ++row) {
      for (std::size_t start = 0; start < bytes.length; start += kPiece) {
        const std::uint8_t* piece = bytes.first + (row * bytes.stride) + start;
        const std::size_t length = std::min(kPiece, bytes.length - start);
        std::size_t i = 0;
        for (; i + kTables <= length; i += kTables) {
          for (std::size_t table = 0; table < kTables; ++table) ++own[table][piece[i + table]];
        }
        for (; i < length; ++i) ++own[i % kTables][piece[i]];
      }
    }
#pragma omp critical
    for (std::size_t table = 0; table < kTables; ++table) {
      for (int level = 0; level < kLevels; ++level) counts[table % counts.size()][level] += own[table][level];
    }
  }
}

}  // namespace kernelscope

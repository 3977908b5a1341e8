// Turns a histogram's counts into tables and plots, checks them, and benchmarks the counting.
#pragma once

#include <string_view>

#include "app/core/readouts.h"
#include "app/core/workload.h"
#include "app/io/data.h"
#include "kernels/histogram/histogram.h"

namespace kernelscope {

/// The columns are bin and count.
Table table_of(const ByteCounts& counts, int bins);
/// The table has a column of counts for each channel that `picture` has.
Table table_of(const ByteCounts& counts, int bins, const Picture& picture);
/// Returns one plot for each column of counts.
Readouts plots_of(const Table& table);

void check_counts(const ByteCounts& actual, const ByteCounts& expected, Checks& checks);

/// Whether to time the simple kernel too, which takes seconds on a gibibyte of identical bytes.
enum class Simple : std::uint8_t { kTimed, kSkipped };

std::unique_ptr<Workload> counting_workload(Device device, std::string_view bytes, Simple simple = Simple::kTimed);
std::unique_ptr<Workload> counting_workload(Device device, const Image<Rgba8>& image);

std::string random_bytes(std::size_t length);

inline std::span<const std::uint8_t> levels_in(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

}  // namespace kernelscope

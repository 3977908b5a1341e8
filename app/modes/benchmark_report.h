// The benchmark's results, as text and as JSON.
#pragma once

#include <span>

#include "app/core/json.h"
#include "app/modes/ceilings.h"
#include "app/modes/timing.h"

namespace kernelscope {

enum class Verdict : std::uint8_t { kVerified, kNotChecked, kWrong };

struct Result {
  std::string name;
  Verdict verdict = Verdict::kNotChecked;
  Work work{};
  Timing timing{};
  std::vector<std::pair<std::string, double>> baselines_ms{};
  std::vector<Figure> figures{};
  std::optional<Utilization> utilization{};
  std::optional<double> earlier_ms{};
  bool is_slower = false;

  [[nodiscard]] double rate() const { return 1000 * work.amount / timing.median_ms; }
};

Json json_of(const Result& result);
Json json_of(const Ceilings& ceilings);

void print_column_names();
void print_row(const Result& result);
/// Each case as a fraction of a ceiling, and then the verdict on them all.
void print_summary(std::span<const Result> results, const Ceilings& ceilings, bool compares);

}  // namespace kernelscope

#include "app/report/sweep.h"

#include <fmt/format.h>

#include <cmath>

#include "app/core/setup.h"
#include "app/core/units.h"
#include "app/os/text.h"
#include "app/report/syntax.h"
#include "app/report/table.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

constexpr std::size_t kMaxKernelsPerVariant = 4;

/// A comma between brackets, as in max(a, b), is part of a value.
std::vector<std::string> swept_values(std::string_view list) {
  std::vector<std::string> values(1);
  int depth = 0;
  for (const char letter : list) {
    depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
    if (letter == ',' && depth <= 0) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
  }
  for (std::string& value : values) value = std::string(trimmed(value));
  return values;
}

double cost_of_kernel(const emulator::KernelProfile& kernel) {
  if (kernel.checked_blocks == 0) return 0;
  return kernel.counters().cost() * static_cast<double>(kernel.blocks) / static_cast<double>(kernel.checked_blocks);
}

void add_variant_rows(TextTable& table, const Cells& start, const Outcome& outcome) {
  std::vector<emulator::KernelProfile> kernels = outcome.inspection.results.kernels;
  std::erase_if(kernels, [](const emulator::KernelProfile& kernel) { return kernel.lines.empty(); });
  if (kernels.size() > kMaxKernelsPerVariant) std::ranges::stable_sort(kernels, std::greater(), cost_of_kernel);
  const std::size_t first = table.rows.size();
  for (std::size_t i = 0; i < std::min(kernels.size(), kMaxKernelsPerVariant); ++i) {
    const Cells name = joined(i == 0 ? start : Cells(start.size()), {short_kernel_name(kernels[i].name)});
    table.rows.push_back(joined(name, counter_row(kernels[i])));
  }
  if (kernels.empty()) table.rows.push_back(start);
  if (kernels.size() > kMaxKernelsPerVariant)
    table.rows.push_back(joined(Cells(start.size()), {fmt::format("{} more", kernels.size() - kMaxKernelsPerVariant)}));
  table.rows[first].resize(table.heading.size());
  table.rows[first].back() = outcome.summary();
}

/// Whether the values have made no difference at all, not even to the number of blocks.
bool are_alike(std::span<const Outcome> outcomes) {
  const auto traits = [](const Outcome& outcome) {
    const emulator::Results& results = outcome.inspection.results;
    emulator::Word blocks = 0;
    for (const emulator::KernelProfile& kernel : results.kernels) blocks += kernel.blocks;
    return std::tuple(outcome.result, cost_of(results), blocks);
  };
  return outcomes.size() > 1 && cost_of(outcomes[0].inspection.results) > 0 &&
         std::ranges::count(outcomes, traits(outcomes[0]), traits) == std::ssize(outcomes);
}

std::string conclusion_of(std::span<const Variant> variants, std::span<const Outcome> outcomes) {
  const std::optional<std::size_t> best = best_of(outcomes);
  std::string text;
  if (best) {
    text = fmt::format("* {} {}.\n", label_of(variants[*best]),
                       outcomes[*best].gpu_ms ? "is the quickest of those that passed"
                                              : "has the least cost of those that passed; only a GPU can time them");
  }
  if (are_alike(outcomes))
    text += "Every value has the same counters. If the file has a #define of that name, put it inside #ifndef.\n";
  return text;
}

}  // namespace

void add_sweep(std::vector<Variant>& variants, std::string_view sweep) {
  std::string_view list = sweep;
  const std::string name(take_until(list, "="));
  const std::vector<std::string> values = swept_values(list);
  try {
    require_define(std::ranges::any_of(values, &std::string::empty) ? "" : sweep);
  } catch (const InputError&) {
    throw InputError(fmt::format("--sweep must be like NAME=A,B,C, not '{}'", sweep));
  }
  if (variants.empty()) variants.emplace_back();
  if (std::ranges::count(variants[0], name, &Variant::value_type::first) != 0)
    throw InputError(fmt::format("--sweep names {} twice; list all its values at once", name));
  if (variants.size() * values.size() > kMaxVariants) {
    throw InputError(
        fmt::format("--sweep would make {} runs, and the limit is {}", variants.size() * values.size(), kMaxVariants));
  }
  std::vector<Variant> combined;
  for (const Variant& earlier : variants) {
    for (const std::string& value : values) combined.emplace_back(earlier).emplace_back(name, value);
  }
  variants = std::move(combined);
}

std::string label_of(const Variant& variant) {
  std::string label;
  for (const auto& [name, value] : variant) label += fmt::format("{}{}={}", label.empty() ? "" : " ", name, value);
  return legible(label);
}

void set_define(std::vector<std::string>& defines, const std::string& name, const std::string& value) {
  std::erase_if(defines, [&](std::string_view define) { return take_until(define, "=") == name; });
  defines.push_back(name + "=" + value);
}

double cost_of(const emulator::Results& results) {
  double cost = 0;
  for (const emulator::KernelProfile& kernel : results.kernels) cost += cost_of_kernel(kernel);
  return cost;
}

std::optional<std::size_t> best_of(std::span<const Outcome> outcomes) {
  std::vector<std::pair<double, std::size_t>> scores;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const double score = outcomes[i].gpu_ms.value_or(cost_of(outcomes[i].inspection.results));
    if (outcomes[i].result == Outcome::Result::kPassed && score > 0) scores.emplace_back(score, i);
  }
  std::ranges::sort(scores);
  if (scores.empty() || (scores.size() > 1 && scores.front().first == scores.back().first)) return std::nullopt;
  return scores.front().second;
}

std::string sweep_text(std::span<const Variant> variants, std::span<const Outcome> outcomes) {
  TextTable table{{""}};
  for (const auto& [name, value] : variants.front()) table.heading.push_back(name);
  table.heading = joined(joined(table.heading, {"result", "time", "cost", "kernel"}), counter_heading());
  table.heading.emplace_back("");
  const std::optional<std::size_t> best = best_of(outcomes);
  emulator::Results all;
  int architecture = 0;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const Outcome& outcome = outcomes[i];
    const double cost = cost_of(outcome.inspection.results);
    Cells start{i == best ? "*" : ""};
    for (const auto& [name, value] : variants[i]) start.push_back(value);
    add_variant_rows(table,
                     joined(start, {outcome.result_name(), outcome.gpu_ms ? format_milliseconds(*outcome.gpu_ms) : "",
                                    cost > 0 ? format_whole(std::llround(cost)) : ""}),
                     outcome);
    all.add(outcome.inspection.results);
    architecture = std::max(architecture, outcome.inspection.architecture);
  }
  std::string text = table.text();
  if (cost_of(all) > 0) {
    text += "\n" + counter_legend(architecture, all.checked_share()) +
            "The cost is a quarter of the warp instructions, plus the memory transactions. It is not a time.\n";
  }
  return text + conclusion_of(variants, outcomes);
}

}  // namespace kernelscope

#include "app/modes/benchmark_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/core/units.h"

namespace kernelscope {
namespace {

void print_utilization(const Result& result) {
  constexpr std::size_t kBarWidth = 25;
  if (!result.utilization) return;
  const auto [fraction, of] = *result.utilization;
  const std::string bar(static_cast<std::size_t>(std::lround(std::min(fraction, 1.0) * kBarWidth)), '#');
  fmt::print("{:<27}{:.<{}} {:>4.{}f}% of {}\n", result.name, bar, kBarWidth, 100 * fraction, fraction < 0.095 ? 1 : 0,
             of == std::string_view("copy") ? "the copy bandwidth" : fmt::format("the {} peak", of));
}

void print_comparison(std::span<const Result> results) {
  for (const Result& result : results) {
    if (!result.is_slower || !result.earlier_ms) continue;
    fmt::print("SLOWER: {} takes {}, {:.0f}% more than the earlier {}\n", result.name,
               format_milliseconds(result.timing.median_ms), 100 * ((result.timing.median_ms / *result.earlier_ms) - 1),
               format_milliseconds(*result.earlier_ms));
  }
  const auto compared =
      std::ranges::count_if(results, [](const Result& result) { return result.earlier_ms.has_value(); });
  fmt::print("{} slower, of {} with an earlier time\n", std::ranges::count(results, true, &Result::is_slower),
             compared);
}

}  // namespace

Json json_of(const Result& result) {
  const bool has_time = result.verdict != Verdict::kWrong;
  const auto timed = [&](double figure) { return has_time ? Json(figure) : Json(); };
  Json baselines = Json::object();
  for (const auto& [name, milliseconds] : result.baselines_ms) baselines[name] = milliseconds;
  Json figures = Json::object();
  for (const auto& [key, value] : result.figures) figures[key] = value;
  return {{"case", result.name},
          {"median_ms", timed(result.timing.median_ms)},
          {"lower_quartile_ms", timed(result.timing.lower_quartile_ms)},
          {"upper_quartile_ms", timed(result.timing.upper_quartile_ms)},
          {"runs", result.timing.runs},
          {"rate", timed(result.rate())},
          {"unit", fmt::format("{}/s", result.work.unit)},
          {"verified", result.verdict == Verdict::kNotChecked ? Json("not checked") : Json(has_time)},
          {"baselines_ms", baselines},
          {"figures", figures},
          {"share", result.utilization ? Json(result.utilization->fraction) : Json()},
          {"share_of", result.utilization ? Json(result.utilization->of) : Json()},
          {"earlier_ms", result.earlier_ms ? Json(*result.earlier_ms) : Json()},
          {"slower", result.earlier_ms ? Json(result.is_slower) : Json()}};
}

Json json_of(const Ceilings& ceilings) {
  const auto measured = [](double rate) { return rate > 0 ? Json(rate) : Json(); };
  return {{"copy", ceilings.copied_bytes},
          {"fp32", measured(ceilings.fp32_multiply_adds)},
          {"fp64", measured(ceilings.fp64_multiply_adds)}};
}

void print_column_names() { fmt::print("{:<27}{:>10}  {:<24}{:<13}baselines\n", "case", "median", "rate", "result"); }

void print_row(const Result& result) {
  if (result.verdict == Verdict::kWrong) {
    fmt::print("{:<27}WRONG RESULT, not timed\n", result.name);
    return;
  }
  std::string baselines;
  for (const auto& [name, milliseconds] : result.baselines_ms) {
    baselines += fmt::format("{}{} {}", baselines.empty() ? "" : ", ", name, format_milliseconds(milliseconds));
  }
  fmt::print("{:<27}{:>10}  {:<24}{:<13}{}\n", result.name, format_milliseconds(result.timing.median_ms),
             format_rate(result.rate(), result.work.unit),
             result.verdict == Verdict::kVerified ? "verified" : "not checked", baselines);
  for (const auto& [key, value] : result.figures)
    fmt::print("  {} {}{}", key, format_number(value), key == result.figures.back().key ? "\n" : ",");
}

void print_summary(std::span<const Result> results, const Ceilings& ceilings, bool compares) {
  fmt::print("\n{:<27}{}, read plus written\n", "copy bandwidth", format_rate(ceilings.copied_bytes, "bytes"));
  for (const auto& [name, rate] :
       {std::pair("fp32 peak", ceilings.fp32_multiply_adds), std::pair("fp64 peak", ceilings.fp64_multiply_adds)}) {
    if (rate > 0) fmt::print("{:<27}{}, or {:.1f} TFLOP/s\n", name, format_rate(rate, "multiply-adds"), 2e-12 * rate);
  }
  fmt::print("\n");
  std::ranges::for_each(results, print_utilization);
  const auto count = [&](Verdict verdict) { return std::ranges::count(results, verdict, &Result::verdict); };
  fmt::print("\n{} verified, {} wrong, {} not checked\n", count(Verdict::kVerified), count(Verdict::kWrong),
             count(Verdict::kNotChecked));
  if (compares) print_comparison(results);
}

}  // namespace kernelscope

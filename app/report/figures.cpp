#include "app/report/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/core/units.h"

namespace kernelscope {
namespace {

double quotient_of(emulator::Word a, emulator::Word b) {
  return b == 0 ? 0 : static_cast<double>(a) / static_cast<double>(b);
}

std::string format_tenths(double value) { return fmt::format("{:g}", std::round(10 * value) / 10); }

std::string format_count(emulator::Word count) { return format_whole(static_cast<std::int64_t>(count)); }

}  // namespace

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string percent_of(double share) {
  if (share > 0 && share < 0.01) return "<1%";
  return fmt::format("{:.0f}%", share < 1 ? std::min(100 * share, 99.0) : 100.0);
}

std::string finding_context(const emulator::Finding& finding, const std::string& kernel) {
  std::string text = kernel.empty() ? "" : "in " + kernel;
  if (finding.has_thread())
    text += fmt::format(", block ({}), thread ({})", fmt::join(finding.block, ", "), fmt::join(finding.thread, ", "));
  if (finding.count > 1) text += (text.empty() ? "" : "; ") + count_of(finding.count, "time");
  return text;
}

CounterFigure traffic_figure(std::string name, const emulator::Traffic& traffic, std::string_view transaction) {
  const std::string actual = format_tenths(quotient_of(traffic.transactions, traffic.requests));
  const std::string ideal = format_tenths(quotient_of(traffic.ideal, traffic.requests));
  const bool is_ideal = actual == ideal || traffic.transactions <= traffic.ideal;
  std::string note = is_ideal ? "the fewest possible" : ideal + " would do";
  if (transaction == "wavefront") note = is_ideal ? "no bank conflicts" : "bank conflicts; " + note;
  return {std::move(name), actual, fmt::format("{}{} a request", transaction, actual == "1" ? "" : "s"), note,
          !is_ideal && 2 * traffic.transactions >= 3 * traffic.ideal};
}

CounterFigure lanes_figure(const emulator::Counters& counters) {
  return {"Active lanes", format_tenths(counters.active_lanes()), "of 32"};
}

std::vector<CounterFigure> figures_of(const emulator::Counters& counters) {
  std::vector<CounterFigure> figures;
  if (counters.warp_instructions == 0) return figures;
  const auto add_traffic = [&](const char* name, const emulator::Traffic& traffic, const char* transaction) {
    if (traffic.requests > 0) figures.push_back(traffic_figure(name, traffic, transaction));
  };
  add_traffic("Global loads", counters.global_load, "sector");
  add_traffic("Global stores", counters.global_store, "sector");
  add_traffic("Shared loads", counters.shared_load, "wavefront");
  add_traffic("Shared stores", counters.shared_store, "wavefront");
  add_traffic("Global atomics", counters.global_atomic, "turn");
  add_traffic("Shared atomics", counters.shared_atomic, "turn");
  if (counters.local_requests > 0)
    figures.push_back({"Local memory", format_count(counters.local_requests), "requests"});
  if (counters.branches > 0) {
    figures.push_back(
        {"Divergence", percent_of(quotient_of(counters.divergent_branches, counters.branches)), "of branches"});
  }
  figures.push_back(lanes_figure(counters));
  if (const double intensity = counters.arithmetic_intensity(); intensity > 0)
    figures.push_back(
        {"Intensity", intensity < 10 ? fmt::format("{:.2g}", intensity) : format_tenths(intensity), "flops a byte"});
  figures.push_back({"Warp instructions", format_count(counters.warp_instructions)});
  return figures;
}

std::vector<CounterFigure> figures_of(const emulator::KernelProfile& kernel, int architecture) {
  std::vector<CounterFigure> figures = figures_of(kernel.counters());
  const std::string card =
      architecture > 0 ? fmt::format("for sm_{} ({})", architecture, emulator::card_for(architecture).model) : "";
  if (kernel.registers > 0) figures.push_back({"Registers", format_count(kernel.registers), "a thread"});
  if (kernel.occupancy > 0) figures.push_back({"Occupancy", percent_of(kernel.occupancy), "", card});
  if (kernel.threads > 0) {
    figures.push_back({"Block", format_count(kernel.threads), kernel.threads == 1 ? "thread" : "threads",
                       kernel.shared_bytes > 0 ? count_of(kernel.shared_bytes, "byte") + " shared" : ""});
  }
  figures.push_back({"Checked", percent_of(quotient_of(kernel.checked_blocks, kernel.blocks)),
                     "of " + count_of(kernel.blocks, "block"),
                     fmt::format("in {} launch{}", format_count(kernel.launches), kernel.launches == 1 ? "" : "es")});
  return figures;
}

std::vector<CounterFigure> counters_of_a_launch(const emulator::KernelProfile& kernel) {
  std::vector<CounterFigure> figures;
  const emulator::Counters counters = kernel.counters();
  emulator::Counters::for_each(counters, [&](const std::string& name, emulator::Word count) {
    const double mean = quotient_of(count, kernel.launches);
    if (count > 0) figures.push_back({name, mean < 10 ? format_tenths(mean) : format_whole(std::llround(mean))});
  });
  return figures;
}

}  // namespace kernelscope

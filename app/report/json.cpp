#include "app/report/json.h"

namespace kernelscope {
namespace {

Json json_of_note(const emulator::Finding::Note& note) {
  if (note.text.empty()) return nullptr;
  return {{"text", note.text}, {"file", note.file}, {"line", note.line}};
}

Json json_of_finding(const emulator::Finding& finding) {
  return {{"kind", finding.kind_name()},
          {"message", finding.message},
          {"kernel", finding.kernel},
          {"file", finding.file},
          {"line", finding.line},
          {"other_line", finding.other.line},
          {"block", finding.block},
          {"thread", finding.thread},
          {"count", finding.count},
          {"other", json_of_note(finding.other)},
          {"allocation", json_of_note(finding.allocation)},
          {"remedy", finding.remedy}};
}

Json json_of_counters(const emulator::Counters& counters) {
  Json all = Json::object();
  emulator::Counters::for_each(counters, [&](const std::string& name, emulator::Word count) { all[name] = count; });
  return all;
}

Json json_of_kernel(const emulator::KernelProfile& kernel) {
  Json hints = Json::array();
  for (const emulator::Hint& hint : kernel.hints()) hints.push_back(hint.text);
  Json lines = Json::array();
  for (const emulator::LineProfile& line : kernel.lines)
    lines.push_back({{"file", line.file}, {"line", line.line}, {"counters", json_of_counters(line.counters)}});
  const emulator::Counters counters = kernel.counters();
  return {{"name", kernel.name},
          {"launches", kernel.launches},
          {"blocks", kernel.blocks},
          {"checked_blocks", kernel.checked_blocks},
          {"registers", kernel.registers},
          {"occupancy", kernel.occupancy},
          {"active_lanes", counters.active_lanes()},
          {"arithmetic_intensity", counters.arithmetic_intensity()},
          {"hints", hints},
          {"counters", json_of_counters(counters)},
          {"lines", lines}};
}

}  // namespace

void add_results(Json& document, const emulator::Results& results) {
  document["findings"] = Json::array();
  for (const emulator::Finding& finding : results.findings) document["findings"].push_back(json_of_finding(finding));
  document["kernels"] = Json::array();
  for (const emulator::KernelProfile& kernel : results.kernels) document["kernels"].push_back(json_of_kernel(kernel));
}

void add_outcome(Json& document, const Outcome& outcome) {
  document["result"] = outcome.result_name();
  document["message"] = outcome.message;
  document["exit_status"] = static_cast<int>(outcome.exit_status());
  document["compiler_output"] = outcome.inspection.compiler_log;
  add_results(document, outcome.inspection.results);
}

Json json_of_sweep(std::span<const Variant> variants, std::span<const Outcome> outcomes, const Json& runs) {
  const std::optional<std::size_t> best = best_of(outcomes);
  Json list = Json::array();
  for (std::size_t i = 0; i < variants.size(); ++i) {
    Json values = Json::object();
    for (const auto& [name, value] : variants[i]) values[name] = value;
    const std::optional<double>& time = outcomes[i].gpu_ms;
    list.push_back({{"values", values},
                    {"best", i == best},
                    {"cost", cost_of(outcomes[i].inspection.results)},
                    {"median_ms", time ? Json(*time) : Json()}});
    list.back().update(runs.at(i));
  }
  return {{"sweep", list}};
}

}  // namespace kernelscope

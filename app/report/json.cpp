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

}  // namespace kernelscope

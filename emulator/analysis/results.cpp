#include "emulator/analysis/results.h"

#include <algorithm>
#include <tuple>

namespace kernelscope::emulator {
namespace {

double ratio(Word a, Word b) { return b == 0 ? 0 : static_cast<double>(a) / static_cast<double>(b); }

void add_line(std::vector<LineProfile>& lines, const LineProfile& line) {
  const auto place_of = [](const LineProfile& each) { return std::tie(each.file, each.line); };
  auto same = std::ranges::lower_bound(lines, place_of(line), {}, place_of);
  if (same == lines.end() || place_of(*same) != place_of(line)) same = lines.insert(same, {line.file, line.line});
  same->counters += line.counters;
  for (const WarpAccess& access : line.accesses) same->add_example(access);
}

}  // namespace

Counters& Counters::operator+=(const Counters& other) {
  for (const auto count :
       {&Counters::warp_instructions, &Counters::thread_instructions, &Counters::branches,
        &Counters::divergent_branches, &Counters::flops, &Counters::barriers, &Counters::local_requests})
    this->*count += other.*count;
  for (const auto traffic : {&Counters::global_load, &Counters::global_store, &Counters::shared_load,
                             &Counters::shared_store, &Counters::global_atomic, &Counters::shared_atomic})
    this->*traffic += other.*traffic;
  return *this;
}

double Counters::active_lanes() const { return ratio(thread_instructions, warp_instructions); }

double Counters::arithmetic_intensity() const {
  return ratio(flops, 32 * (global_load.transactions + global_store.transactions));
}

double Counters::cost() const {
  Word served = local_requests * 4;
  for (const Traffic& traffic : {global_load, global_store, shared_load, shared_store, global_atomic, shared_atomic})
    served += traffic.transactions;
  return ratio(warp_instructions + (4 * served), 4);
}

void LineProfile::add_example(const WarpAccess& access) {
  const auto same = std::ranges::find_if(
      accesses, [&](const WarpAccess& each) { return each.space == access.space && each.writes == access.writes; });
  if (same == accesses.end()) {
    accesses.push_back(access);
  } else if (access.transactions - access.ideal > same->transactions - same->ideal) {
    *same = access;
  }
}

Counters KernelProfile::counters() const {
  Counters sum;
  for (const LineProfile& line : lines) sum += line.counters;
  return sum;
}

bool Results::add(const Finding& finding) {
  const auto same = std::ranges::find_if(findings, [&](const Finding& other) { return finding.is_repeat_of(other); });
  if (same != findings.end()) {
    same->count += finding.count;
    return false;
  }
  findings.push_back(finding);
  return true;
}

void Results::add(const KernelProfile& kernel) {
  auto same = std::ranges::find(kernels, kernel.name, &KernelProfile::name);
  if (same == kernels.end()) same = kernels.insert(same, {.name = kernel.name});
  same->launches += kernel.launches;
  same->blocks += kernel.blocks;
  same->checked_blocks += kernel.checked_blocks;
  const auto shape = [](auto& each) {
    return std::tie(each.registers, each.threads, each.shared_bytes, each.occupancy, each.largest_launch);
  };
  if (kernel.largest_launch > same->largest_launch) shape(*same) = shape(kernel);
  for (const LineProfile& line : kernel.lines) add_line(same->lines, line);
}

void Results::add(const Results& other) {
  for (const Finding& finding : other.findings) add(finding);
  for (const KernelProfile& kernel : other.kernels) add(kernel);
}

double Results::checked_share() const {
  Word checked = 0;
  Word all = 0;
  for (const KernelProfile& kernel : kernels) {
    checked += kernel.checked_blocks;
    all += kernel.blocks;
  }
  return ratio(checked, all);
}

}  // namespace kernelscope::emulator
